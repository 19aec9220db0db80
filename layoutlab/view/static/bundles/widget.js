var he=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function me(e,t){let o=[];for(let s=e;s<t;s++)o.push(s);return o}function gt({boxes:e,looks:t,tensors:o,types:s,typeOf:n,groups:r,segments:l,placed:i,...a}){let p=0;function d(h){let[g,w,f,x]=t[h[0]],y=me(p,p+h[2]);return p+=y.length,{kind:g,title:w,label:f,size:x,name:h[1],writes:y,reads:h.slice(3)}}function m(h,g){let[w,f,x,y]=s[n[g]];return{name:h,
type:w,bytes:f,shape:x,size:y}}let u=([h,g,w,f,x],y)=>({title:h,backward:w,enters:f,leaves:x,boxes:me(l[y-1]?.[1]??0,g),...i[y]});return{...a,boxes:e.map(d),tensors:o.map(m),groups:r.map(([h,g,w,f,x],y)=>({id:y,title:h,first:g,last:w,parent:f,isFusion:x})),segments:l.map(u)}}function xt(e,t,o){for(let[s,n]of Object.entries(t))s.startsWith("on")?e.addEventListener(s.slice(2),n):n!==!1&&n!=null&&e.setAttribute(s,n===!0?"":n);return A(e,o)}function A(e,...t){e.replaceChildren();for(let o of t.flat(1/0))o!=null&&o!==!1&&e.append(o);return e}function bt(e,t){let o=new Set(t);for(let n of[...e.children])o.has(n)||n.remove();let s=e.firstElementChild;for(let n of t)n===s?s=n.
nextElementSibling:e.insertBefore(n,s)}function c(e,t={},...o){return xt(document.createElement(e),t,o)}function ke(e,t){function o(){r.value!==r.defaultValue&&(r.defaultValue=r.value,t(r))}let r=c("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&o(),onblur:()=>r.getRootNode().activeElement!==r&&o(),...e});return r}function Se(e,t){let o=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!o&&e.value!==t&&(e.value=t)}function E(e,t={},...o){return xt(document.createElementNS("http://www.w3.org/2000/svg",e),t,o)}function $e(e,t,o,s){let n=s*Math.SQRT2;return e==="in-kernel"?`M${t-n/2} ${o-n/2}h${n}v${n}h${-n}z`:`M${t} ${o-s}l${s} ${s}l${-s} ${s}l${-s} ${-s}z`}function Me(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function Ee(e){let t=c("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function Te(e,t){return e.style.setProperty("--largest",t.find(({scale:o})=>o)?.scale()??1),e}var wt=9,Cn="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function Ln(e){let t=e.filter(({letters:o})=>o);return new Set(t.map(({digits:o})=>o)).size<new Set(t.map(({letters:o,digits:s})=>o+s)).size}function yt(e){return E("svg",{class:`edge ${e}`,width:28,height:8},E("path",
{class:"line",d:"M1 4H27"}))}function An(){return E("svg",{width:18,height:12},E("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function ee(e){return E("svg",{width:14,height:14},E("path",{class:`mark ${e}`,d:$e(e,7,7,5.5)}))}function vt(e,t){let o=c("div",{class:"legend"}),s=(n,r,l)=>c("span",{title:n},r,l);return{element:o,update(n){let r=e.entries();A(o,r.slice(0,wt).map(({key:l,count:i})=>s(
`${i} tensors, with their axes from outermost to innermost`,yt(e.classOf(l)),l)),r.length>wt&&s("Read their labels",yt("order-other"),"others"),c("span",{class:"spacer"}),Ln(e.inUse())&&c("span",{class:"muted hint",title:Cn},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&s("Autograd runs these nodes to get the gradients",An(),"backward pass"),s("A transpose or reshape of t\
he model moves data",ee("explicit"),"explicit copy"),s("A use needs another layout than its tensor has",ee("inserted"),"inserted copy"),n.copies.some(({kind:l})=>l==="in-kernel")&&s("The operator copies inside itself",ee("in-kernel"),"in-kernel copy"),n.padded.length>0&&s("With its padding, a tensor takes this many times its size",c("b",{class:"padding"},"\xD72"),"padded"),n.ambiguous.length>0&&s(
"Other dim orders describe the same bytes",c("b",{},"*"),"ambiguous"))}}}function Fe(e){let t=[],o=e.tensors.map(()=>[]),s=e.boxes.map(i=>i.reads.length>1?[...new Set(i.reads)]:i.reads);e.boxes.forEach((i,a)=>{for(let p of i.writes)t[p]=a;for(let p of s[a])o[p].push(a)});let n=i=>s[i].map(a=>t[a]),r=i=>e.boxes[i].writes.flatMap(a=>o[a]);function l(i,a){let p=new Set([i]);for(let d of p)for(let m of a(d))p.add(m);return p}return{writers:t,readers:o,reads:s,producers:n,consumers:r,
reach:l}}function U(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],o=e/1024;for(;o>=1023.5&&t.length>1;)o/=1024,t.shift();return`${o.toFixed(o>=99.95?0:1)} ${t[0]}`}var le=e=>e?`${e>0?"+":"\u2212"}${U(Math.abs(e))}`:"\xB10",V=(e,t=e.strategy)=>e.totals.find(o=>o.strategy===t),je=e=>e.same?`${e.from}, ${e.same}`:`${e.from} \u2192 ${e.to}`;var xe={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},Nn={key:"",letters:"",digits:""},_n={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":U(e.reduce((t,o)=>t+o.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},Rn=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function kt(e,t,{changes:o,editedBox:s,settled:n}){let r=d=>e.orders[e.tensorOrders[d]];
function l(d){return!n||!r(d).key?r(d):n.orders.has(d)?n.orders.get(d):n.wanted.has(d)?Rn(n.wanted.get(d)):Nn}let i=d=>l(d).digits===r(d).digits,a=new Map;for(let[d,m]of e.copies.entries())(!n||n.copies.has(d))&&a.set(m.box,[...a.get(m.box)??[],m]);let p=e.notices.filter(({kind:d,box:m})=>d in xe&&(!n||d!=="error"||n.boxes.has(m))).reverse();return{orderOf:l,classOf:d=>t.classOf(l(d).key),copiesAt:a,
scale:_n,largestCopy:e.copies.reduce((d,m)=>Math.max(d,m.bytes??0),1),flags:new Map(p.map(({box:d,kind:m})=>[d,m])),padded:new Map(e.padded.filter(({tensor:d})=>i(d)).map(d=>[d.tensor,d])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(i)),pinned:new Set(e.pins.map(d=>d.tensor)),changed:n?new Map([...n.fresh].map(d=>[d,""])):o?.tensors??new Map,flashes:!0,editedBox:n?.box??s??0}}var zn=8;function St(e,t=""){let o=0;for(;o<e.length&&e[o]===t[o];)o++;let s=e.lastIndexOf("/",o-1);return o&&s>zn?`\u2026${e.slice(s)}`:e}var $t=e=>e.split(/(?<=[/.])/).map(t=>[t,c("wbr")]);function re(e,t){return c("code",{title:e},$t(St(e,t)))}function G(e,t,o){return c("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:n=>n.key==="Enter"&&t()},$t(St(e,o)))}var Mt=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function F(e,...t){return c("section",{},c("h3",{},e),t)}function q(e,t,o){let s=e.length>t&&c("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[c("ul",{},e.slice(0,t).map(o)),s]}function He(e){return c("dl",{},e.map(([t,o])=>[c("dt",{},t),c("dd",{},o)]))}var Et=6;function Bn(e,t){let o=new Set(t);return[e.filter(s=>!o.delete(s)),[...o]]}function Tt(e,t){let o=(p,d)=>p.orders[p.tensorOrders[d]],s=(p,d)=>o(p,d).letters||o(p,d).digits,n=[];for(let p=0;p<t.tensorOrders.length;p++)o(t,p).digits!==o(e,p).digits&&n.push(p);let[r,l]=Bn(t.copies,e.copies),i=({box:p,name:d,where:m})=>`${p} ${m} ${d}`,a=(p,d,m)=>{let u=new Set(d.map(i));return p.filter(h=>!u.
has(i(h))).map(h=>({...h,change:m*h.bytes}))};return{tensors:new Map(n.map(p=>[p,`${s(e,p)} \u2192 ${s(t,p)}`])),copies:[...a(r,l,1),...a(l,r,-1)].sort((p,d)=>Math.abs(d.change)-Math.abs(p.change)),cost:V(t).bytes-V(e).bytes,failure:V(t).fails&&t.notices.find(({kind:p})=>p==="error")?.text,wasFailing:V(e).fails}}function Ge({tensors:e,cost:t,failure:o,wasFailing:s}){let n=`${e.size.toLocaleString(
"en")} ${e.size===1?"tensor":"tensors"}`;return`${o?`${s?"The model still fails":"This breaks the model"}: ${o} `:""}${n} changed layout; the cost ${t?`changed by ${le(t)}`:"is the same"}.`}function Oe({scene:e,links:t,changes:o,goTo:s}){if(!o||o.tensors.size+o.copies.length===0)return null;let n=(i,a,...p)=>c("li",{class:"pin"},G(i,()=>s(a)),p),r=({box:i,change:a})=>n(e.boxes[i].name,i,c("span",{
class:a>0||o.failure?"worse":"better"},`copy ${le(a)}`)),l=([i,a])=>n(e.tensors[i].name,t.writers[i],c("code",{},a));return F("Last change",c("p",{},Ge(o)),q(o.copies,Et,r),q([...o.tensors],Et,l))}var In=["fill","stroke","stroke-width","stroke-dasharray","opacity"],Pn=["fill","font-family","font-size","font-weight","text-anchor"],We=30;function ge(e,t,o){let s=URL.createObjectURL(new Blob([t],{type:o}));c("a",{href:s,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(s),1e4)}function Dn(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(o=>Math.round(
o*255))})`:e}function Ot(e,{width:t,height:o},s){let n=e.cloneNode(!0),r=n.querySelectorAll("*");for(let[a,p]of e.querySelectorAll("*").entries()){let d=getComputedStyle(p),m=p.matches("text, tspan")?Pn:p.matches("g, title")?["opacity"]:In;for(let u of m)r[a].setAttribute(u,Dn(d.getPropertyValue(u)))}for(let a of n.querySelectorAll(".fold"))a.remove();n.setAttribute("transform",`translate(${We} 0)`);
let l={width:t+2*We,height:o+We},i=E("svg",l,E("rect",{...l,fill:s}),n);return new XMLSerializer().serializeToString(i).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function Ct(e){let t=o=>typeof o=="string"?`"${o.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:o??"";return`\uFEFF${e.map(o=>o.map(t).join(",")).join(`\r
`)}\r
`}var Fn=2,Lt=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),jn=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(Lt);function At(e){let t=c("div",{class:"size-fields"}),o={dims:new Map,shapes:new Map},s=0;async function n(i){let a=(d,m)=>Object.fromEntries([...o[d]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,m(h)]));s++;let p=await e({action:"sizes",dims:a("dims",Lt),shapes:a("shap\
es",jn)});s--,i.setAttribute("aria-invalid",!p),p||(i.defaultValue=i.dataset.shown)}function r(i){let a=Object.entries(o).flatMap(([m,u])=>i[m].map(({name:h})=>(u.set(h,ke({"aria-label":`Size of ${h}`},n)),c("label",{},c("code",{title:h},h),u.get(h))))),p=a.splice(Fn),d=p.length>0&&c("details",{},c("summary",{},`${p.length} more`),p);A(t,a.length>0&&c("h3",{},"Input sizes"),a,d)}function l(i,a,p){
[i.placeholder,i.dataset.shown]=[p,a],!(s>0)&&(Se(i,a),i.value===a&&i.removeAttribute("aria-invalid"))}return{element:t,update(i){t.firstChild||r(i);for(let{name:a,given:p,example:d}of i.dims)l(o.dims.get(a),String(p??""),d===null?"any":`any, shown at ${d}`);for(let{name:a,given:p,declared:d}of i.shapes)l(o.shapes.get(a),p?.join("\xD7")??"",d??"any rank")}}}function Nt(e,{ask:t,act:o,showError:s}){let[n,r]=[c("pre",{hidden:!0}),At(o)],l=c("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await o({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function i(u){let{text:h,error:g}=await t({action:u});return g&&s(g),h}async function a(){let u=await i("save");u&&ge(`${e.model}.plan.json`,u,"application/jso\
n")}async function p(){let u=await i("python");A(n,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(n))}let d=(u,h,g)=>c("button",{title:h,onclick:g},u),m=c("div",{class:"buttons"},d("Save","Download the target, sizes and pins",a),d("Load","Open a saved plan",()=>l.click()),d("Copy as Python","Code that gives the plan shown",p),l);return{element:c("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},r.element,m,n),update(){n.hidden=!0,r.update(e.inputs)}}}var _t=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function Ce(e){let t=new Map;for(let o of e.filter(_t)){let s=_t(o);t.has(s)||t.set(s,{line:o.line,copies:[],bytes:0,largest:o});let n=t.get(s);n.copies.push(o),n.bytes+=o.bytes??0,o.bytes>n.largest.bytes&&(n.largest=o)}return[...t.values()].map(o=>({...o,box:o.largest.box})).sort((o,s)=>s.bytes-o.bytes)}function Le({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var Hn=30,Ue=new WeakMap,ce={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},Ae=(e,t)=>({title:e,value:t,class:"tail",cell:o=>c("bdi",{},t(o))});function qe(e,t){return{title:"Bytes",value:t,cell:n=>[c("span",{},t(n)===
null?"unknown":U(t(n))),Ee(t(n)??0)],scale:()=>e.reduce((n,r)=>Math.max(n,t(r)??0),1),class:"size",width:"124px"}}var Rt={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>c("bdi",{},e?.source?Le(e):"")};function Gn(e){let t=({copies:s})=>[...new Set(s.map(({line:n})=>n.module).filter(Boolean))],o=s=>{let[n="",...r]=t(s);return r.length?`${n} and ${r.length} more`:n};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[qe(e,s=>s.bytes),{title:"Copies",value:s=>s.copies.length,width:"64px"},Rt,{title:"Code",value:s=>s.line.source_text??"",class:"orders"},Ae("Module",o)]}}function zt(e,t,o){let s=a=>a.fusion?"fused":a.kind,n=({tensor:a})=>o.orders[o.tensorOrders[a]];if(!Ue.has(e.tensors)){let a=({name:p,type:d,bytes:m},u)=>({name:p,type:d,bytes:m,tensor:u,
box:t.writers[u]});Ue.set(e.tensors,e.tensors.map(a))}let r=Ue.get(e.tensors),{hasLines:l}=e,i=o.copies.reduce((a,p)=>Math.max(a,je(p).length),10);return{Copies:{rows:o.copies,empty:"Nothing is copied.",sorted:0,columns:[qe(o.copies,a=>a.bytes),Ae("At",a=>e.boxes[a.box].name),Ae("Tensor",a=>a.name),{title:"From \u2192 to",value:je,class:"orders whole",width:`${Math.min(i,Hn)*7+20}px`},{title:"Kind",
value:s,cell:a=>[ee(a.kind),s(a)],class:"kind",width:"104px"},...l?[Rt]:[]]},...l&&{Lines:Gn(Ce(o.copies))},Tensors:{rows:r,empty:"There are no tensors.",columns:[{...qe(r,a=>a.bytes),class:"size plain"},Ae("Tensor",a=>a.name),{title:"Op",value:a=>e.boxes[a.box].title},{title:"Type",value:a=>a.type,class:"orders"},{title:"Layout",value:a=>`${n(a).letters} ${n(a).digits}`.trim(),class:"orders",width:"\
104px"}]},Notices:{rows:o.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:a})=>ce[a][0],width:"140px"},{title:"What",value:({text:a})=>a}]}}}function Bt(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function H(e,t={}){return e.map(o=>typeof o=="string"?o:Wn(o,t))}function Wn(e,{goTo:t,showPlan:o,beside:s}){switch(e.type){case"name":{let{text:n,box:r}=e;return t&&r!==null?G(n,()=>t(r),s):re(n,s)}case"code":return c("code",{},e.text);case"strong":return c("b",{class:e.tone},e.text);case"link":return o?c("but\
ton",{onclick:()=>o(e.plan)},e.text):""}}function te(e,t={}){switch(e.type){case"paragraph":return c("p",{class:e.role},H(e.text,t));case"facts":return Xe(e.facts,t);case"table":return Vn(e,t);case"code":return Ve(e.code);case"recommendation":return Un(e,t);case"timeline":return c("div");case"card":{let o=[c("b",{},H(e.figure,t))," ",H(e.title,t)];return c("div",{class:"card"},o,Xe(e.facts,t),e.code&&
Ve(e.code))}case"section":{let o=e.blocks.map(r=>te(r,t)),[s,n]=e.isFolded?["details","summary"]:["section","h3"];return c(s,{},c(n,{},H(e.title,t)),o)}}}function Un({figure:e,tone:t,cause:o,step:s,code:n,button:r,more:l},i){let{act:a,editable:p}=i,d=r&&a&&p?c("button",{class:"apply",onclick:()=>a(r.request)},r.label):n&&Ve(n),m=[c("p",{class:"cause"},H(o,i)),c("p",{class:"step"},!n&&[c("b",{},"No\
thing to do:")," "],H(s,i)),d,l.length>0&&c("details",{},c("summary",{},"Details"),Xe(l,i))],u=c("b",{class:`figure ${t}`},H(e,i));return c("article",{class:"recommendation"},u,c("div",{},m))}function Ve(e){let t=c("pre",{class:"to-copy"},e);return c("div",{class:"copyable"},t,qn(t))}function qn(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),o.textContent="Copied"}catch{
getSelection()?.selectAllChildren(e),o.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let o=c("button",{class:"copy-code",onclick:t,onblur:()=>o.textContent="Copy"},"Copy");return o}function Xe(e,t){let o=e.map(([s,n])=>[c("dt",{"data-label":s},s),c("dd",{"data-label":s},H(n,t))]);return c("dl",{},o)}function Vn({columns:e,rows:t,leftOut:o},s){let n=e.map(a=>c("th",{},a)),l=t.map(a=>a.map(p=>c("td",{},H(p,s)))).map(a=>c("tr",{},a)),i=o>0&&c("p",{class:"muted"},`and ${o.toLocaleString("en")} more`);return c("div",{},c("table",{},c("thead",{},c("tr",{},n)),c("tbody",{},l)),i)}function K(e){return e<9995e-7?`${(e*1e6).toFixed(0)} \xB5s`:e<.9995?`${(e*1e3).toPrecision(3)} ms`:`${e.toFixed(e<9.995?2:1)} s`}var se=e=>`${(100*e).toFixed(e<.095?1:0)}%`,be=e=>e.reduce((t,o)=>t+(o.seconds??0),0),Ne=e=>e.filter(t=>t.seconds).toSorted((t,o)=>o.seconds-t.seconds);var It=4,Ye=(e,t)=>[c("b",{},K(e)),` (${se(e/t)})`];function Xn({lead:e,remarks:t,nodes:o,total:s},n){let r=({name:i,box:a,kernel:p,seconds:d})=>c("li",{},Ye(d,s),` ${p} `,a===null?i:G(i,()=>n(a))),l=Ne(o).slice(0,It);return[F("Time, measured",c("p",{},H(e)),t.map(i=>c("p",{class:"remark"},H(i,{goTo:n})))),l.length>0&&F("Slowest nodes",q(l,It,r))]}function Pt({state:e,goTo:t}){let{measured:o,fastest:s}=e.
time??{};return[s&&F("Fastest, measured",c("p",{class:"verdict"},H(s.verdict,{goTo:t}))),o&&Xn(o,t)]}function Yn(e,t,{scene:o,goTo:s,beside:n}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return["Fused into the kernel of ",e.host===null?"another node":G(o.boxes[e.host].name,()=>s(e.host),n),"."];let r=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDN\
N made ${r} inside it, in ${K(e.reorderSeconds)}.`;return[Ye(e.seconds,t),` in ${e.kernel}.`,l]}function Kn({seconds:e,size:t,change:o,isPredicted:s,card:n},r,l){if(e===null)return c("p",{},`The plan's copy of ${t} was not made.`);let i=s?`the copy of ${t}, ${o}.`:`a copy of ${t} that the plan does not have.`;return[c("p",{},Ye(e,r),` for ${i}`),n&&te(n,l)]}function Dt(e,t){let{nodes:o,copies:s,total:n}=t.
state.time?.measured??{};if(!n)return null;let[r,l]=[o.find(a=>a.box===e),s.filter(a=>a.box===e)],i=t.scene.boxes[e].kind==="node";return(i||l.length>0)&&c("section",{class:"node-time"},c("h3",{},"Time, measured"),i&&c("p",{},Yn(r,n,t)),l.map(a=>Kn(a,n,t)))}function Ft({state:e,ask:t,act:o}){async function s(){let{blocks:r}=await t({action:"delegates"});r&&(A(n,r.map(l=>te(l))),r[0].rows.forEach(([[l]],i)=>{let a=n.querySelector("tbody").rows[i].cells[0];A(a,G(l,()=>o({action:"target",name:l})))}))}let n=c("div",{class:"delegates"},c("button",{onclick:s},"Compare delegates"));return e.hasDelegates&&F("Across the delegates of ExecuTorch",n)}var Jn=30;function Zn(e,{links:t,editable:o,act:s,goTo:n}){let r=e.box??t.writers[e.tensor],l=()=>s({action:"pin",key:e.key,layout:null});return c("li",{class:"pin"},r===void 0?re(e.text):G(e.text,()=>n(r)),o&&c("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function jt(e){let{state:t,editable:o}=e;if(!o&&!t.pins.length)return null;let s=q(t.pins,Jn,r=>Zn(
r,e)),n=c("p",{class:"muted"},"None yet. Click a node and choose a layout.");return F("Pins",t.pins.length?s:n)}var Qn=4,Ht=8,er=5,tr=3;function or(e){let{state:t,editable:o,act:s}=e,n=o?{action:"unpin"}:{action:"pinned",name:!1},r=i=>s(i==="unpinned"?n:{action:"strategy",name:i}),l=t.remarks.map(i=>te(i,e));return[c("p",{},H(V(t).lead,{showPlan:r})),l]}function nr({state:e,goTo:t}){let o=Ce(e.copies),s=({line:n,copies:r,bytes:l,box:i})=>c("li",{},c("b",{},U(l)),` in ${r.length} ${r.length===1?"copy":"copie\
s"} from `,G(Le(n),()=>t(i)),n.source_text&&c("code",{class:"source-text"},n.source_text));return o.length>0&&F("Lines that copy most",q(o,tr,s))}function rr({scene:e,state:t,links:o,goTo:s}){let r=[...t.padded].sort((l,i)=>i.bytes-l.bytes).slice(0,er).map(({tensor:l,bytes:i,why:a})=>c("li",{},c("b",{},U(i))," in ",G(e.tensors[l].name,()=>s(o.writers[l])),c("div",{class:"muted"},a)));return F("Mos\
t padding",c("ul",{},r))}function Gt(e,{state:t,goTo:o}){let s=t.notices.filter(r=>r.kind===e),n=({box:r,text:l})=>{let i=r!==null&&c("button",{class:"link",onclick:()=>o(r)},"show");return c("li",{class:`notice ${e}`},l," ",i)};return s.length>0&&F(Mt(ce[e][1]),q(s,Qn,n))}function Wt(e){let{state:t,editable:o}=e,s=n=>c("li",{},H(n,e));return[Pt(e),F("Findings",or(e)),Gt("error",e),jt(e),Oe(e),nr(
e),t.padded.length>0&&rr(e),t.changes.length>0&&F("This strategy sets",q(t.changes,Ht,s)),t.removals.length>0&&F("This strategy removes",q(t.removals,Ht,s)),Object.keys(ce).map(n=>n!=="error"&&Gt(n,e)),Ft(e),t.targetAbout&&F(`Target ${t.target}`,c("p",{},t.targetAbout)),F("Try",c("p",{},`Click a node to read why it has its layout${o?", and to change it":""}.`),c("p",{class:"muted"},"Drag to pan. H\
old Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var J=e=>e.reduce((t,o)=>t*o,1),Y=e=>!!(e.tiles||e.blocks);function ne({shape:e,order:t,strides:o,tiles:s=[],blocks:n=[]}){let r=t.map(a=>({axis:a,step:1,extent:e[a],stride:o?.[a]}));if(o)return r;function l(a,p){let{axis:d,step:m,extent:u}=r[a];return r[a]={axis:d,step:m*p,extent:Math.ceil(u/p)},{axis:d,step:m,extent:p}}for(let a of s){for(;r.length<a.length;)r.unshift({axis:null,step:1,extent:1});
let p=r.length-a.length;r.push(...a.map((d,m)=>l(p+m,d)))}for(let[a,p]of n.toReversed())r.splice(t.length,0,l(t.indexOf(a),p));let i=1;for(let a of r.toReversed())[a.stride,i]=[i,i*Math.max(a.extent,1)];return r}var Ke=({axis:e,step:t,extent:o},s)=>e===null?0:Math.floor(s[e]/t)%o;function _e(e,t,o){return t.reduce((s,n)=>s+Ke(n,o)*n.stride,e.offset??0)}function oe(e){if(!e.strides)return J(ne(e).map(
({extent:o})=>o));let t=e.shape.reduce((o,s,n)=>o+Math.max(e.strides[n]*(s-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*Je(e){for(let t=0;t<J(e);t++)yield e.map((o,s)=>Math.floor(t/J(e.slice(s+1)))%o)}function sr(e,t){let o=t>3?4:2,s=e.tiles?.map(i=>i.map((a,p)=>Math.min(a,p===i.length-1?4:o))),n=e.blocks?.map(([i,a])=>[i,Math.min(a,4)]),r=(i,a)=>Math.max(...ne(i).filter(p=>p.axis===
a).map(({step:p})=>p)),l=e.shape.map((i,a)=>{let[p,d]=[r(e,a),r({...e,tiles:s,blocks:n},a)];if(p===1)return Math.min(i,t);let m=Math.max(Math.ceil(i%p*d/p),Math.min(i%p,2)),u=i%p&&Math.min(m,d-1);return Math.min(Math.floor(i/p),u||t<3?1:2)*d+u});return{...e,shape:l,tiles:s,blocks:n}}function ar(e,t){let o=t.map(()=>0),[s,n,r]=[0,1,1],l=e.order.filter(a=>e.strides[a]!==0&&e.shape[a]>1).toReversed(),
i=(e.offset??0)+e.shape.reduce((a,p,d)=>a+Math.min(e.strides[d]*(p-1),0),0);for(let a of[...l,null]){let p=a===null?Math.max(oe(e),r):Math.abs(e.strides[a]),d=i%p,m=[d>0,p-d>r].map(u=>u?Math.ceil(n/2):0);if([s,n,i]=[s+m[0],n+m[0]+m[1],i-d],a===null)break;o[a]=n*Math.sign(e.strides[a]),s-=Math.min(o[a]*(t[a]-1),0),[n,r]=[n*t[a],p*e.shape[a]]}return{...e,shape:t,strides:o,offset:s,extent:n}}function Ut(e){
let t=o=>J(o.shape)<=144&&oe(o)<=288;if(J(e.shape)<=144&&oe(e)<=1e4)return e;for(let o of[4,3,2]){let s=e.shape.map(r=>Math.min(r,o)),n=Y(e)?sr(e,o):e.strides?ar(e,s):{...e,shape:s};if(t(n))return n}return null}var ir=/^[+-]?\d+$/,qt=4096,Vt=(e,t,o)=>e?.with(t,e[o]).with(o,e[t]);function Ze(e){let t=ne(e);return e.shape.map((o,s)=>t.find(n=>n.axis===s).stride)}var Xt=(e,t)=>({...e,order:Vt(e.order,t-1,t)});function Yt(e,t){let[o,s,n]=[e.shape,e.names,e.strides].map(l=>Vt(l,t-1,t)),r=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:o,names:s,strides:n,order:r}}var Kt=({shape:e,order:t,names:o,bits:s})=>({
shape:e,order:t,names:o,bits:s}),we=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function Jt(e,t){if(!t.trim())return{...e,tiles:void 0};if(e.strides)throw new RangeError("A view has no memory of its own to tile. Press Copy it first.");if(e.blocks)throw new RangeError("It is stored in blocks already.");let s=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).map(n=>n.split(/[,x×]/).map(Number));
if(!s.flat().every(n=>Number.isInteger(n)&&n>0&&n<=qt))throw new RangeError(`A tile is a list of sizes from 1 to ${qt}, such as 2,4.`);return{...e,tiles:s}}function lr(e,t,o){let s=e.split(":").map(u=>u.trim());if(!e||s.length>3||s.some(u=>u&&!ir.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write them as NumPy does: 1:3, ::2, 0`);let[n,r,l=1]=s.map(u=>u?Number(u):void 0);if(s.
length===1){if(n<-t||n>=t)throw new RangeError(`Axis ${o} has size ${t}, so it has no ${n}.`);return{start:n<0?n+t:n}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[i,a]=l>0?[0,t]:[-1,t-1],p=u=>Math.min(Math.max(u<0?u+t:u,i),a),d=n===void 0?l>0?i:a:p(n),m=r===void 0?l>0?a:i:p(r);return{start:d,step:l,count:Math.max(Math.ceil((m-d)/l),0)}}function Zt(e,t){let o=t.replace(/^\s*\w*\[|\]\s*$/g,
"").replace(/,\s*$/,"");if(!o.trim())return e;if(Y(e))throw new RangeError("A slice is made with strides, and tiles or blocks have none.");let s=o.split(",").map(d=>d.trim()),n=s.includes("...")?s.indexOf("..."):s.length,r=e.shape.length-s.length+(n<s.length?1:0);if(r<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=s.toSpliced(n,1,...Array(r).fill(":")),
[i,a]=[l.map((d,m)=>lr(d,e.shape[m],m)),Ze(e)],p=[...i.keys()].filter(d=>i[d].count!==void 0);return{bits:e.bits,names:e.names&&p.map(d=>e.names[d]),shape:p.map(d=>i[d].count),strides:p.map(d=>a[d]*i[d].step),order:e.order.filter(d=>p.includes(d)).map(d=>p.indexOf(d)),offset:i.reduce((d,{start:m},u)=>d+m*a[u],e.offset??0),extent:oe(e)}}var Z=(e,t)=>e.names?.[t]||`axis ${t}`,Re=e=>`(${e.join(", ")})`,ze=e=>e.toLocaleString("en");function Qt(e){let{order:t,tiles:o,blocks:s}=e,n=p=>e.names?.every(Boolean)?e.names[p]:String.fromCharCode(97+p),r=p=>s.some(([d])=>d===p),l=s&&[...t.map(p=>r(p)?n(p).toUpperCase():n(p).toLowerCase()),...s.map(([p,d])=>`${d}${n(p).toLowerCase()}`)],i=Y(e)?null:Ze(e),a=t.length>0&&e.names?.every(Boolean);return[
["shape",Re(e.shape)],["dim order",Re(t)],["strides",i?`${Re(i)} in elements`:"none can describe it"],i&&e.bits%8===0&&["in bytes",Re(i.map(p=>p*e.bits/8))],e.offset>0&&["offset",e.offset],(a||l)&&["letters",(l??t.map(n)).join("")],!e.strides&&!s&&["XLA",`{${t.toReversed()}${o?`:T${we(e)}`:""}}`]].filter(Boolean)}function eo(e){let[t,o]=[J(e.shape),oe(e)],s=e.order.filter(l=>e.shape[l]===1),n=J(s.
map((l,i)=>e.shape.length-i)),r=e.strides?.some((l,i)=>l===0&&e.shape[i]>1);return[Y(e)&&o>t&&`Padding fills ${ze(o-t)} of its ${ze(o)} cells.`,e.strides&&!r&&t>0&&o>t&&`It is a view of ${ze(t)} of ${ze(o)} cells. The hollow ones are not its own.`,r&&"A stride of 0 puts several elements in one cell.",!Y(e)&&t>0&&n>1&&`${s.map(l=>Z(e,l)).join(" and ")} ${s.length>1?"have":"has"} size 1, so ${n} dim\
 orders describe these same bytes.`].filter(Boolean)}function to(e,t){let o=Y(e)?ne(e):ne(e).toSorted((l,i)=>l.axis-i.axis),s=o.filter(({extent:l})=>l>1||!Y(e)).map(l=>`${Ke(l,t)}\xD7${l.stride}`),n=_e(e,o,t),r=e.bits?`, byte ${Math.floor(n*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...s].join(" + ")||0} = ${n}${r}`}var cr=3;function dr(e,t){let o=Math.ceil(e/t);return[...o>cr?[t,null]:Array(o-1).fill(t),e-(o-1)*t]}function oo(e){let[t]=e.tiles;if(t.length>2)return null;let o=[-2,-1].map(u=>e.order.at(u)),[s,n]=[o.map(u=>e.shape[u]??1),[t.at(-2)??1,t.at(-1)]],[r,l]=[0,1].map(u=>dr(s[u],n[u]));function i(u,h){if(u===null||h===null)return c("span",{class:"more"},u===null?"\u22EE":"\u22EF");let g=c("span",{class:"\
fill"});return[g.style.height,g.style.width]=[`${100*u/n[0]}%`,`${100*h/n[1]}%`],c("span",{class:"tile"},g,c("b",{},`${u}\xD7${h}`))}let a=c("div",{class:"tiles"},r.map(u=>l.map(h=>i(u,h))));a.style.setProperty("--columns",l.length);let p=o.flatMap((u,h)=>u===void 0?[]:`${Z(e,u)} ${s[h]}`),d=[0,1].map(u=>Math.ceil(s[u]/n[u]).toLocaleString("en")),m=`${p.join(" \xD7 ")||"One element"} takes ${d.join(
"\xD7")} tiles of ${n.join("\xD7")}`;return[c("h4",{},`${m}; what is hatched is padding`),a]}var pr=8,ur="Point at an element or a cell.",fr=24;function mr({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(s=>e[s]>1)??0}function hr(e,t,o,s){let n=c("span",{class:`cell order-${(e[o]??0)%pr}`},s),r=e.reduce((l,i,a)=>a===o?l:l*t.shape[a]+i,0);return n.style.setProperty("--tint",`${14+46*r*(t.shape[o]??1)/J(t.shape)}%`),n}function gr(e,t){let[o,s]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...Je(e.shape.slice(0,-2))].map((n,r)=>{let l=c("div",{class:"grid"},t.slice(r*o*s,(r+1)*o*s));l.style.setProperty("--columns",s);let i=n.map((a,p)=>e.shape[p]>1&&`${Z(e,p)}=${a}`);return c("figure",{},c("figcaption",{},i.filter(Boolean).join(" ")),l)})}function xr(e,t){let o=Y(e)?"pad":"gap",s=r=>r>fr?c("span",{class:`cell ${o} run`},c("b",{},`${r.toLocaleString(
"en")} cells`)):Array.from({length:r},()=>c("span",{class:`cell ${o}`})),n=[...t.keys(),oe(e)].sort((r,l)=>r-l);return n.map((r,l)=>[s(r-(n[l-1]??-1)-1),t.get(r)?.[0]])}function br(e,t){let[o,s]=[ne(t),mr(t)],n=c("code",{class:"arithmetic"},ur),r=t!==e&&Y(e),l=t===e||r,i=new Map,a=[],p=[...Je(t.shape)].map(m=>{let u=_e(t,o,m),[h,g]=[0,1].map(()=>hr(m,t,s,l?u:""));i.set(u,[...i.get(u)??[g],h]);for(let w of[
h,g])w.addEventListener("pointerenter",()=>{for(let f of a)f.classList.remove("lit");a=i.get(u);for(let f of a)f.classList.add("lit");n.textContent=(r?"In the miniature, ":"")+to(r?t:e,m)});return h}),d=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,r&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,l&&`, each with its offset${r?" there":""}`,t.shape.length>1&&`; a colour for \
each ${Z(t,s)}`];return[c("h4",{},d),c("div",{class:"planes"},gr(t,p)),c("h4",{},"Memory, in reading order"),c("div",{class:"strip"},xr(t,i)),n]}function no(e){if(J(e.shape)===0)return c("p",{},"It has no elements.");let t=Ut(e);return[e.tiles&&oo(e),t?br(e,t):c("p",{},"It has too many axes to draw its elements.")]}var wr="Axes in memory, outermost first. \u21C4 stores two the other way round.",yr="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.";function vr(e,t){let o=e.strides?[...e.shape.keys()]:e.order,s=n=>{let r=`Swap ${Z(e,o[n-1])} and ${Z(e,o[n])}`;return c("button",{class:"swap",title:r,"aria-label":r,onclick:()=>t(e.strides?Yt(e,n):Xt(e,n),n)},"\u21C4")};return o.
map((n,r)=>[r>0&&s(r),c("span",{class:"axis"},c("b",{},Z(e,n)),` ${e.shape[n]}`)])}function Qe(e,t){let[o,s,n]=[c("div",{class:"picture"}),c("h4"),c("div",{class:"axes"})],[r,l]=[c("div"),c("div",{class:"buttons"})],i=c("p",{class:"worse",role:"status"}),a=k=>c("input",{placeholder:k,spellcheck:"false",oninput:()=>x()}),[p,d]=[a("1:3, ::2"),a("2,4")],m=c("div",{class:"fields"},c("label",{},"Slice",
p),c("label",{},"Tile",d)),[u,h]=[e,e];function g(k){[u,p.value,d.value]=[k,"",we(k)],x()}function w(k,T){u=k,x(),n.querySelectorAll(".swap")[T-1].focus({preventScroll:!0})}function f(k,T){return c("button",{onclick:()=>{g(T),p.focus({preventScroll:!0})}},k)}function x(){try{h=Zt(Jt(u,d.value),p.value),i.textContent=""}catch(v){if(!(v instanceof RangeError))throw v;i.textContent=v.message}let k=!p.
value&&d.value===we(e),T=!u.strides&&String(u.order)!==String(e.order),C=t&&k&&T&&u.shape===e.shape;s.textContent=u.strides?yr:wr,s.hidden=u.shape.length<2,A(o,no(h)),A(n,vr(u,w)),A(l,C&&c("button",{onclick:()=>t(u.order)},"Pin this order"),h.strides&&f("Copy it",Kt(h)),(u!==e||!k)&&f("Start again",e)),A(r,c("dl",{},Qt(h).map(([v,b])=>[c("dt",{},v),c("dd",{},b)])),eo(h).map(v=>c("p",{class:"muted"},
v)))}g(e);let y=c("div",{class:"words"},s,n,m,i,l,r);return c("div",{class:"memory"},o,y)}var kr=5e-4;function Sr({seconds:e,share:t}){if(e===void 0)return null;if(e===null)return c("span",{class:"muted"},"no prediction");if(Math.abs(t)<kr)return"no change, predicted";let[o,s]=e>0?["+","worse"]:["\u2212","better"],n=`${o}${K(Math.abs(e))} (${o}${se(Math.abs(t))})`;return[c("span",{class:s},n)," predicted"]}async function $r(e,t,o){for(let{order:s,predicted:n}of t){if(await new Promise(
r=>setTimeout(r)),!n.isConnected)return;A(n,Sr(await o({action:"predict",key:e,layout:s})))}}function Mr(e,{label:t,order:o},s,n){let[r,l]=[c("span",{class:"predicted"},n&&"\u2026"),c("div",{class:"benchmarked"})];async function i(){p.disabled=!0;let{text:d,isFaster:m,isSlower:u,error:h}=await s({action:"benchmark",key:e,layout:o});p.disabled=!1,(h||d)&&A(l,c("span",{class:h||u?"worse":m?"better":
""},h??`Measured: ${d}`))}let a=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,p=c("button",{title:a,"aria-label":`Measure ${t}`,onclick:i},"Measure");return{order:o,predicted:r,element:c("li",{},c("code",{},t),r,p,l)}}function ro({key:e,offers:t},{state:o,ask:s,request:n}){let{canBenchmark:r,isTimed:l,predicts:i}=o.time??{};if(!r||!l)return null;let a=t.filter(p=>!p.present).
map(p=>Mr(e,p,s,i));return i&&$r(e,a,n),c("ul",{class:"offer-times","aria-label":"The change in time"},a.map(p=>p.element))}async function Er(e,t,o){for(let[{order:s},n]of t){if(await new Promise(p=>setTimeout(p)),!n.isConnected)return;let{change:r,fails:l,error:i}=await o(e,s),a=i||l||r>0?"worse":r<0?"better":"";i&&(n.title=i),(i||r!==void 0)&&n.lastChild.replaceWith(c("small",{class:a},i?"refused":l?"fails":le(r)))}}function so(e,{act:t,price:o}){let s=l=>t({action:"pin",key:e.key,layout:l}),n=c("input",{placeholder:"\
other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(l){l.key!=="Enter"||!n.value.trim()||(n.defaultValue=n.value,await s(n.value)||(n.defaultValue=""))}}),r=e.offers.map(l=>{let i={"aria-pressed":String(l.present),title:`Pin to ${l.label}`,"aria-label":l.label,"data-once":!0},a=c("small",{},l.present?"now":"\u2026");
return[l,c("button",{...i,onclick:()=>s(l.order)},l.label,a)]});return Er(e.key,r.filter(([l])=>!l.present),o),c("div",{class:"picker",role:"group","aria-label":"Layout"},r.map(([,l])=>l),n,e.pinned&&c("button",{class:"unpin","data-once":!0,onclick:()=>s(null)},"Unpin"))}var Tr=8,Or={copies:[],results:[],operands:[]},Cr=["axes","dim order","strides"];function Lr(e,t){let[o,s]=[c("dt",{},"fix"),c("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:n,text:r,action:l}=s.isConnected?await t.request({action:"fix",copy:e}):{};if(!r)return;let i=l&&c("button",{class:"apply",onclick:()=>t.act(l)},"Apply");o.textContent=s.dataset.label=n,A(s,H(r,t),"\
 ",i)}),[o,s]}function Ar({copy:e,card:t},o){let s=te(t,o);return s.prepend(ee(o.state.copies[e].kind)),o.editable&&s.querySelector("dl").append(...Lr(e,o)),s}var ao=(e,t)=>c("div",{},so(e,t),ro(e,t));function Nr({tensor:e,picker:t,reasons:o,facts:s,memory:n},r,l){let{scene:i,paint:a,changes:p,act:d,beside:m}=l,u=a.orderOf(e),h=c("span",{class:`chip ${a.classOf(e)}`},u.letters||u.digits),g=t&&(f=>d(
{action:"pin",key:t.key,layout:f})),w=s.filter(([f])=>!n||!r||!Cr.includes(f));return c("section",{class:"result"},c("h3",{},"Layout of ",re(i.tensors[e].name,m),u.digits&&h),t&&ao(t,l),o.map(f=>c("p",{class:"reason"},H(f,l))),He([...w,...p?.tensors.has(e)?[["changed",p.tensors.get(e)]]:[]]),n&&(r?Qe(n,g):io("In memory",()=>Qe(n,g))))}function io(e,t,o=!1){let n=c("details",{open:o,ontoggle:()=>n.
open&&n.children.length===1&&n.append(t())},c("summary",{},e));return n}function _r(e,t,o){let{scene:s,links:n,goTo:r,beside:l}=o,i=t.operands.find(({slot:u})=>u===e.slot),a=s.tensors[e.tensor],p=a?G(a.name,()=>r(n.writers[e.tensor]),l):re(e.name,l),d=c("span",{class:"muted"},a?.type??e.type,i&&`, read as ${i.order}`),m=i?.picker&&io("Pin this use",()=>ao(i.picker,o),i.picker.pinned);return c("li",
{value:e.slot},p," ",d,m)}function Rr(e,{navigation:t}){let o=r=>{let l=()=>{t.trace(r);for(let[i,a]of s)a.setAttribute("aria-pressed",t.traced()===i)};return[r,c("button",{"aria-pressed":String(t.traced()===r),onclick:l},`Trace ${r}`)]},s=["producers","consumers"].map(o),n=t.around(e).map((r,l)=>[l>0&&" \u203A ",c("button",{class:"link",title:`Fold ${r.title}`,onclick:()=>t.fold(r)},r.label)]);return[
n.length>0&&c("p",{class:"crumbs"},c("span",{class:"muted"},"Fold "),n),c("div",{class:"buttons"},s.map(([,r])=>r))]}function lo(e,{operands:t,facts:o},s,n){let{scene:r,state:l,links:i,navigation:a,goTo:p}=n,[d,m]=[r.boxes[e],s??Or],u={...n,beside:d.name},h=l.notices.filter(f=>f.box===e),g=[...new Set(i.consumers(e))],w=f=>c("li",{},G(r.boxes[f].name,()=>p(f),d.name),` ${r.boxes[f].title}`);return[
c("div",{class:"panel-head"},c("div",{},c("h2",{},d.title),re(d.name)),c("button",{class:"close","aria-label":"Close",onclick:()=>a.select(null)},"\xD7")),h.map(({kind:f,text:x})=>c("p",{class:`notice ${f}`},x)),!s&&c("p",{class:"muted"},"To stay small, this report has reasons only for the nodes that copy."),Dt(e,u),m.copies.map(f=>Ar(f,u)),m.results.map((f,x)=>Nr(f,x===0,u)),t.length>0&&F("Operan\
ds",c("ol",{start:0},t.map(f=>_r(f,m,u)))),g.length>0&&F("Read by",q(g,Tr,w)),Rr(e,u),Oe(u),o.length>0&&F("From the file",He(o))]}function co(){let e=new Map(ORDER_SLOTS.first.map((r,l)=>[r,l])),[t,o]=[[],[]];function s(r){let i=[...Array(ORDER_SLOTS.count).keys()].find(d=>![...e.values()].includes(d));if(i!==void 0)return i;let a=[...e.keys()].find(d=>!r.has(d)),p=e.get(a);return e.delete(a),p}function n(r){return r?r===ORDER_SLOTS.plain?"order-plain":e.has(r)?`order-${e.get(r)}`:"order-other":"order-none"}return{classOf:n,
entries:()=>t,inUse:()=>o,update(r){let[l,i]=[new Uint32Array(r.orders.length),new Map];for(let a=0;a<r.tensorOrders.length;a++)l[r.tensorOrders[a]]++;r.orders.forEach(({key:a},p)=>{a&&l[p]&&i.set(a,(i.get(a)??0)+l[p])}),o=r.orders.filter((a,p)=>l[p]),t=[...i].map(([a,p])=>({key:a,count:p})).sort((a,p)=>p.count-a.count);for(let{key:a}of t){let p=a===ORDER_SLOTS.plain||e.has(a)?void 0:s(i);p!==void 0&&
e.set(a,p)}}}}var po=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var uo=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: hidden; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 8px 16px; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 0; min-width: 0; font-size: 11.5px; }
.model > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 6px; }
.total { display: grid; gap: 1px; width: 168px; padding: 5px 9px 7px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { overflow: hidden; font-weight: 600; text-overflow: ellipsis; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { max-width: 130px; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 8px; }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 9px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -9px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.search { position: relative; flex: 1; min-width: 150px; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 10px; grid-template-columns: auto 1fr auto 1fr; max-height: 90%; margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 880px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; width: 0; }
  .settings { display: flex; gap: 8px; }
}
`;var fo=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  .stage { display: contents; }
  main > *, .stage > * { flex: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-direction: column; gap: 0; white-space: normal; }
  .settings { flex-wrap: wrap; }
  .help { left: 10px; grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var mo=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var ho=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.planes figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
`;var go=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(290px, 30%, 400px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

.source-text { display: block; color: var(--muted); overflow-wrap: anywhere; }
aside p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
aside pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .switch { flex-basis: 100%; margin: 0; font-size: 11.5px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var xo=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; width: 150px; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var bo=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function wo(){return c("style",{},[THEME_COLOURS,bo,uo,po,go,ho,xo,mo,fo].join(""))}function yo(e){let t=matchMedia("(prefers-color-scheme: dark)");function o(){let{jpThemeLight:n,vscodeThemeKind:r}=document.body.dataset,l=n?n==="false":r&&!r.includes("light");e.classList.toggle("dark",l??t.matches)}let s=new MutationObserver(o);return s.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",o),o(),()=>{s.disconnect(),
t.removeEventListener("change",o)}}var vo=[.001,.003,.01,.03,.1,.3],ko=e=>vo.filter(t=>e>=t).length,Gr={of:e=>e.seconds,sum:e=>K(be(e)),about:e=>`${e.change}, ${e.size}, ${K(e.seconds)}`};function So(e,{nodes:t,copies:o,total:s}){let n=o.filter(i=>i.seconds!==null&&i.box!==null),r=new Map(t.map(i=>[i.box,i]));function l(i){let a=i.map(d=>r.get(d)).filter(Boolean);if(a.every(d=>d.seconds===null))return a.length?{heat:0,text:"fused"}:
null;let p=be(a);return{heat:ko(p/s),text:`${K(p)} \xB7 ${se(p/s)}`}}return{...e,timeOf:l,scale:Gr,copiesAt:Map.groupBy(n,i=>i.box),largestCopy:n.reduce((i,a)=>Math.max(i,a.seconds),1e-9)}}function $o(){return c("div",{class:"legend heat-legend",hidden:!0},c("span",{class:"muted"},"Share of the kernels' time, at least"),vo.map(e=>c("span",{},c("i",{"data-heat":ko(e)}),`${100*e}%`)),c("span",{class:"\
spacer"}),c("span",{class:"muted"},"Marks are the copies that ran"))}var ye=(e,t)=>({title:e,value:o=>t(o)??"",class:"tail",cell:o=>c("bdi",{},t(o)??"")}),et=ye("Line",e=>e.source);function Be(e,t,o,s){let n=e.reduce((a,p)=>Math.max(a,p.seconds??0),1e-9);function r({seconds:a}){return a===null?c("span",{class:"muted"},"not run"):[c("span",{},K(a)),Ee(a)]}let l=a=>a.seconds,i=({seconds:a})=>a===null?null:a/t;return{rows:e,empty:o,sorted:0,columns:[{title:"Time",value:l,
cell:r,scale:()=>n,class:"size timed",width:"124px",falls:!0},{title:"Share",value:i,cell:a=>a.seconds!==null&&se(i(a)),width:"62px",falls:!0},...s.filter(Boolean)]}}function Mo(e,t){return[...Map.groupBy(Ne(e).filter(s=>s[t]),s=>s[t]).values()].map(s=>({...s[0],seconds:be(s),count:s.length}))}function Eo(e,{nodes:t,copies:o,total:s},n){let r=t.filter(u=>u.seconds!==null),[l,i]=[Mo(r,"source"),Mo(
r,"module")],a={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},p=ye("Module",u=>u.module),d=ye("Slowest",u=>u.name),m=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:Be(o,s,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},ye("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:m,cell:u=>[ee(u.kind),m(u)],class:"kind",width:"120px"},l.length>0&&et]),Nodes:Be(r,s,"No kernel ran.",[ye("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},i.length>0&&p,l.length>0&&et]),...i.length>0&&{Modules:Be(i,s,"",[a,p,d])},...l.length>0&&{Lines:Be(l,s,"",[a,et,d])},Tensors:n.Tensors,Notices:n.Notices}}function Wr(e){let t=(...o)=>c("span",{class:"row"},o);return[t(c("span",{class:"strategy"},"fastest"),e&&"measured"),t(c("b",{},e?.figure??"Find\u2026"),e?.range)]}function To(e,{state:t,editable:o,act:s,onSwitch:n}){let[r,l]=[!0,!1],i=()=>t().time?.measured?.total?t().time.measured:null,a=()=>r?i():null;function p(f){r=f,n()}async function d(f){if(l)return;l=!0;let x=await s({action:f});l=!1,x&&
!r&&f==="measure"&&p(!0)}let m={key:"m",label:"Measure",title:"Measure this plan",run:()=>d("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>p(!1),isOn:()=>!a()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>p(!0),isOn:()=>!!a(),isEnabled:()=>!!i()}],h=()=>d(t().time.fastest?"fastest":"tune"),[g,w]=[c("button",{class:"total fastest",onclick:h}),$o()];return{card:g,
legend:w,commands:[...t().time?.canMeasure&&o?[m]:[],...t().time&&(o||i())?u:[]],painted:f=>a()?So(f,a()):f,tables:f=>a()?Eo(e,a(),f):f,update(){let{fastest:f,canTune:x}=t().time??{};w.hidden=!a(),g.hidden=!f&&!x,g.title=f?Bt(f.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",g.setAttribute("aria-pressed",!!f?.isShown),A(g,Wr(f))}}}var Ur=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]];function Oo(e,t,o){let s=[...o.filter(({key:d})=>d).map(({key:d,title:m})=>[d,m]),...Ur],n=c("dl",{class:"help",hidden:!0,onclick:()=>r()},s.map(([d,m])=>[c("dt",{},c("kbd",{},d)),c("dd",{},m)])),r=()=>n.toggleAttribute("hidden"),l=[...o,{key:"?",label:"?",title:"Show the keys",run:r}],i=new Map;for(let d of l.filter(({label:m})=>m)){
let{key:m,label:u,title:h}=d,g={title:m?`${h} (${m})`:h,"aria-label":h,class:d.joins&&"joined"};i.set(d,c("button",{...g,onclick:()=>p(d)},u))}function a(){for(let[{isOn:d,isEnabled:m},u]of i)d&&u.setAttribute("aria-pressed",d()),u.disabled=!(m?.()??!0)}function p(d){(d.isEnabled?.()??!0)&&d.run(),a()}return e.addEventListener("keydown",d=>{let m=l.find(({key:u})=>u===d.key);!m||d.altKey||d.ctrlKey||
d.metaKey||d.target.matches("input:not([type=range]), select, textarea")||(d.preventDefault(),d.stopPropagation(),d.key==="Escape"&&(n.hidden=!0),p(m))}),{element:c("nav",{},t.element,[...i.values()]),help:n,update:a}}var qr="button, input, select, a, summary, [tabindex]",ot=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),Co=(e,t)=>[...e.querySelectorAll(qr)].filter(o=>ot(o)===t),tt=e=>e.isConnected&&!e.disabled&&!e.closest("[hidden]");function Lo(e,t){let o=null;function s(){if(!o||tt(o.control)||!e.isConnected)return;let{control:r,identity:l,rank:i}=o,a=Co(e,l)[i];
a&&tt(a)&&a.focus({preventScroll:!0}),a?.matches(":focus")?r.selectionStart!=null&&a.setSelectionRange(r.selectionStart,r.selectionEnd):t()}e.addEventListener("focusin",({target:r})=>{let l=ot(r);o={control:r,identity:l,rank:Co(e,l).indexOf(r)}}),e.addEventListener("focusout",({target:r})=>queueMicrotask(()=>{o?.control===r&&tt(r)&&e.getRootNode().activeElement!==r&&(o=null)}));let n=new MutationObserver(
s);return n.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>n.disconnect()}function Ao(e,t){let o=i=>{let a=new Map;return new Map([...i].map(p=>{let d=ot(p);return a.set(d,(a.get(d)??0)+1),[`${d} ${a.get(d)}`,p]}))},s=(i,a,p)=>{for(let[d,m]of o(e.querySelectorAll(a)))i.has(d)&&p(m,i.get(d))},[n,r]=["summary","input:not([type])"].map(i=>o(e.querySelectorAll(i))),{scrollTop:l}=e;
t(),s(n,"summary",({parentElement:i},{parentElement:a})=>{i.open||=a.open,i.open&&i.dispatchEvent(new Event("toggle"))}),s(r,"input:not([type])",(i,a)=>{a.value!==a.defaultValue&&(i.value=a.value)}),e.scrollTop=l}var Vr=7e3,Xr=150,Yr=600,Kr="Waiting for the kernel. If it has been restarted, run this cell again.";function No({notices:e},t,o){if(!e.length)return null;let s=Object.keys(ce),n=s.map(i=>e.find(a=>a.kind===i)).find(Boolean),r=s.map(i=>{let a=e.filter(d=>d.kind===i).length,p=`${a.toLocaleString("en")} ${ce[i][+(a>1)]}`;return a>0&&c("button",{class:`flag ${i}`,onclick:o},p)}),l=n.box!==null&&c("bu\
tton",{class:"link",onclick:()=>t(n.box)},"show");return c("div",{class:`banner notice ${n.kind}`},r,c("span",{title:n.text},n.text),l)}function _o(){let e=c("div",{class:"message",role:"status",hidden:!0,onclick:()=>o("")}),t;function o(n,r=!1){clearTimeout(t),A(e,n).hidden=!n,e.classList.toggle("error",r),n&&!r&&(t=setTimeout(()=>o(""),Vr))}return{element:e,show:o,clearError:()=>e.classList.contains(
"error")&&o("")}}function Ro(e,t){let o=c("span"),s=c("button",{onclick:()=>t({action:"stop"})},"Stop"),n=c("div",{class:"message working",role:"progressbar",hidden:!0},o,s),r=0;async function l(i){r++===0&&(o.textContent=Kr),e.setAttribute("aria-busy",!0);let a=[setTimeout(()=>e.classList.add("slow"),Xr),setTimeout(()=>n.removeAttribute("hidden"),Yr)],p=await t(i,d=>A(o,`${d}\u2026`));return a.forEach(
clearTimeout),e.setAttribute("aria-busy",--r>0),r===0&&(e.classList.remove("slow"),n.hidden=!0),p}return{element:n,ask:l}}var nt={across:18,aboveBox:16,belowBox:7},Jr=6,Zr=e=>e.reduce((t,o)=>t+o,0)/e.length;function Qr(e,t){for(let s of e)s.rank=["box","bundle"].includes(s.item.kind)?1:0;for(let{tail:s,head:n}of t)e[n].rank=Math.max(e[n].rank,e[s].rank+1);let o=e.reduce((s,n)=>Math.max(s,n.item.kind==="leave"?0:n.rank),0)+1;for(let[s,n]of e.entries()){let r=i=>Math.min(...t.filter(a=>a.tail===i).map(({head:a})=>e[a].
rank)),l=t.filter(({tail:i})=>i===s);if(n.item.kind==="leave")n.rank=o;else if(n.item.kind==="stub")n.rank=r(s)-1;else if(n.rank===1&&l.length===1&&!t.some(({head:i})=>i===s)){let i=r(l[0].head);Number.isFinite(i)&&i%2&&([n.rank,e[l[0].head].rank]=[i-2,i-1])}}}function es(e,t){let o=[],s=0;for(let n of e)for(n.slot=s+n.width/2,s+=n.width+nt.across,o.push({cells:[n],weight:n.weight,shift:t(n)-n.slot});o.
length>1&&o.at(-2).shift>o.at(-1).shift;){let[r,l]=o.splice(-2),i=r.weight+l.weight,a=(r.shift*r.weight+l.shift*l.weight)/i;o.push({cells:[...r.cells,...l.cells],weight:i,shift:a})}for(let{cells:n,shift:r}of o)for(let l of n)l.x=l.slot+r}function ts(e,t){let o=e[t].filter(n=>n.item),s=e.item&&o.length?o:e[t];return s.length?Zr(s.map(({x:n})=>n)):e.x}function zo(e,t){let o=d=>({x:0,above:[],below:[],
width:2,weight:1,...d}),s=e.map(d=>o({item:d,width:d.size[0],weight:1e3}));Qr(s,t);let n=t.map(({tail:d,head:m})=>{let u=[s[d]];for(let h=s[d].rank+1;h<s[m].rank;h++)u.push(o({rank:h}));u.push(s[m]);for(let[h,g]of u.slice(1).entries())g.above.push(u[h]),u[h].below.push(g);return u}),r=[];for(let d of new Set([...s,...n.flat()]))r[d.rank]=[...r[d.rank]??[],d];let l=r.filter(Boolean);for(let d=0;d<=
Jr;d++){let m=d%2?"below":"above";for(let u of d%2?l.toReversed():l){let h=new Map(u.map(g=>[g,ts(g,m)]));es(u.sort((g,w)=>h.get(g)-h.get(w)),g=>h.get(g))}}let i=l.flat(),a=i.reduce((d,{x:m,width:u})=>Math.min(d,m-u/2),1/0),p=0;for(let d of l){let m=d.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);p+=d===l[0]?0:d[0].rank%2?nt.aboveBox:nt.belowBox;for(let u of d)Object.assign(u,{x:Math.round(u.x-
a),y:p+m/2,reach:(u.item?.size[1]??m)/2});p+=m}return{size:[i.reduce((d,{x:m,width:u})=>Math.max(d,m+u/2),0),p],items:s.map(({item:d,x:m,y:u})=>({...d,at:[m,u]})),edges:t.map((d,m)=>({...d,curve:os(n[m])}))}}function os(e){let t=(r,l)=>r.x+Math.max(Math.min(l.x-r.x,r.width/3),-r.width/3),[o,s]=[e[0],e.at(-1)],n=[[t(o,e[1]),o.y+o.reach],...e.slice(1,-1).flatMap(({x:r,y:l,reach:i})=>[[r,l-i],[r,l+i]]),
[t(s,e.at(-2)),s.y-s.reach]];return n.flatMap(([r,l],i)=>{if(!i)return[[r,l]];let[a,p]=n[i-1];return[[a,(p+l)/2],[r,(p+l)/2],[r,l]]})}var rt=7,Bo=4,ns=8,rs=[184,44],Io={character:6.4,height:18};function st(e,t){function o(n,r,l){if(!r)return{item:{kind:"box",box:n,size:e.boxes[n].size},boxes:[n],reads:t.reads[n]};let i=new Set;for(let a of r.boxes)for(let p of t.reads[a])l[t.writers[p]]!==r&&i.add(p);return{item:{kind:"bundle",bundle:r,size:rs},boxes:r.boxes,reads:[...i]}}function s(n,r,l){let[i,a,p]=[[],[],new Map],d=x=>i.push(
x)-1,m=(x,y)=>d({...y,label:x,size:[x.length*Io.character+14,Io.height]}),[u,h]=[r[0].enters,r.at(-1).leaves],g=new Set([h,...n.flatMap(({reads:x})=>x)]),w=x=>r[0].boxes[0]<=x&&x<=r.at(-1).boxes.at(-1),f=x=>x!==u&&x!==h&&t.readers[x].length>ns;u!==null&&p.set(u,d({kind:"enter",tensor:u,size:[1,1]}));for(let{item:x,boxes:y,reads:k}of n){let T=d(x),[C,v]=[0,0];for(let b of k)f(b)&&p.delete(b),!p.has(
b)&&(C++<Bo||!x.bundle)&&p.set(b,m(`\u2191 ${he(e.tensors[b].name)}`,{kind:"stub",tensor:b})),p.has(b)&&a.push({tail:p.get(b),head:T,tensor:b,to:x.box??-1});for(let b of y.flatMap($=>e.boxes[$].writes)){let $=t.readers[b].filter(M=>!x.bundle||l[M]!==x.bundle);if(x.bundle&&(!$.length||!g.has(b)&&v++>=Bo))continue;p.set(b,d({kind:"tensor",tensor:b,size:e.tensors[b].size})),a.push({tail:T,head:p.get(
b),tensor:b});let O=b===h?[]:$.filter(M=>f(b)||!w(M));if(!O.length)continue;let R=`\u2193 ${O.length} later ${O.length===1?"use":"uses"}`;a.push({tail:p.get(b),head:m(R,{kind:"onward",tensor:b,box:O[0]}),tensor:b})}}return p.has(h)&&a.push({tail:p.get(h),head:d({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:r.length===1&&!n.some(({item:x})=>x.bundle)?r[0].title:"",backward:r[0].backward,...zo(
i,a)}}return n=>{let r=new Array(e.boxes.length).fill(null);for(let u of n)for(let h of u.boxes)r[h]=u;let l=[],[i,a,p,d]=[[],[],[],null],m=()=>{a.length&&l.push(s(a,i,r)),[i,a]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!d&&!h.some(g=>r[g])){m(),u.items||Object.assign(u,s(h.map(g=>o(g)),[u],r)),l.push(u);continue}!d&&i.length&&i[0].backward!==u.backward&&m(),i.push(u);for(let g of h)d=r[g]??
d,d&&e.boxes[g].kind==="output"?p.push(o(g)):r[g]?g===d.boxes.at(-1)&&(a.push(o(g,d,r),...p),[p,d]=[[],null]):a.push(o(g));!d&&a.length>=rt&&m()}return m(),l}}var Ie={x:18,top:24,bottom:4},pe={row:12,column:44},ss=220,as=700,is=1.7,W=10,Po=e=>Math.max(e.size[0]+2*Ie.x,ss),de=e=>e.size[1]+Ie.top+Ie.bottom+(at(e,"leave")?0:10),at=(e,t)=>e.items.find(o=>o.kind===t);function ls(e){let t=e.reduce((i,a)=>i+de(a)+pe.row,0),o=e.reduce((i,a)=>i+(Po(a)+pe.column)*(de(a)+pe.row),0),s=e.reduce((i,a)=>Math.max(i,de(a)),0),n=t<=as?t:Math.max(s,Math.sqrt(o/is)),r=[],l=1/0;
for(let i of e)l+de(i)/2>n&&(r.push([]),l=0),r.at(-1).push(i),l+=de(i)+pe.row;return r}function cs(e,t){let[o,s]=[at(e.segment,"leave"),at(t.segment,"enter")];if(!o||!s)return null;let[n,r]=[e.origin[0]+o.at[0],e.origin[1]+o.at[1]],[l,i]=[t.origin[0]+s.at[0],t.origin[1]+s.at[1]],a=(r+i)/2,[p,d,m]=[e.y+e.height+14,t.x-pe.column/2,t.y-14],u=e.x===t.x?`M${n} ${r}C${n} ${a} ${l} ${a} ${l} ${i}`:`M${n}\
 ${r}V${p-W}q0 ${W} ${W} ${W}H${d-W}q${W} 0 ${W} ${-W}V${m+W}q0 ${-W} ${W} ${-W}H${l-W}q${W} 0 ${W} ${W}V${i}`;return{tensor:s.tensor,path:u,wraps:e.x!==t.x}}function Do(e){let t=[],o={width:0,height:0},s=0;for(let l of ls(e)){let i=l.reduce((p,d)=>Math.max(p,Po(d)),0),a=20;for(let p of l){let d=[s+Math.round((i-p.size[0])/2),a+Ie.top];t.push({segment:p,x:s,y:a,width:i,height:de(p),origin:d}),a+=de(
p)+pe.row}o.width=s+i,o.height=Math.max(o.height,a+10),s+=i+pe.column}let n=[];for(let l of t)for(let{kind:i,box:a,bundle:p,at:d}of l.segment.items){let m={frame:l,x:l.origin[0]+d[0],y:l.origin[1]+d[1],isFolded:!!p};for(let u of i==="box"?[a]:p?.boxes??[])n[u]=m}let r=t.slice(1).map((l,i)=>cs(t[i],l));return{frames:t,connectors:r.filter(Boolean),places:n,size:o}}var Fo={width:132,height:96};function jo(e){let[t,o,s]=[E("path",{class:"land"}),E("path",{class:"dots"}),E("rect",{class:"lens"})],n=E("svg",{class:"minimap","aria-hidden":"true",onpointerdown:i,onpointermove:i},t,o,s),[r,l]=[null,null];function i(a){if(!a.buttons)return;let p=n.getBoundingClientRect();e({x:(a.clientX-p.left)/p.width*r.width,y:(a.clientY-p.top)/p.height*r.height})}return{element:n,
draw(a){({size:r,places:l}=a);let p=Math.min(Fo.width/r.width,Fo.height/r.height);n.setAttribute("width",r.width*p),n.setAttribute("height",r.height*p),n.setAttribute("viewBox",`0 0 ${r.width} ${r.height}`);let d=a.frames.map(({x:m,y:u,width:h,height:g})=>`M${m} ${u}h${h}v${g}h${-h}z`);t.setAttribute("d",d.join(""))},paint({copiesAt:a}){let d=[...new Set([...a.keys()].map(m=>l[m]))].map(({x:m,y:u})=>`\
M${m} ${u}h0`).join("");d!==o.getAttribute("d")&&o.setAttribute("d",d)},show(a){for(let[p,d]of Object.entries(a))s.setAttribute(p,d);n.classList.toggle("hidden",a.width>=r.width&&a.height>=r.height)}}}var ds=6.1,ps=1.05,us=14,Ho=["selected","needs","has","traced","found"];function fs(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function ms(e){let[t,o]=e.at(-1),[s,n]=e.findLast(([i,a])=>i!==t||a!==o)??[t,o-1],r=Math.atan2(o-n,t-s),l=i=>`${t-7*Math.cos(r+i)} ${o-7*Math.sin(r+i)}`;return`M${t} ${o}L${l(.5)}L${l(-.5)}z`}function lt(e,t,o,...s){let[n,r]=e.size,l=E("rect",{x:-n/2,y:-r/
2,width:n,height:r,rx:o});return E("g",{transform:`translate(${e.at.join(" ")})`,...t},l,s)}function hs(e,t){let o={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return lt(e,o,t.kind==="input"||t.kind==="output"?18:6,E("text",{class:"title",y:-2},t.label),E("text",{class:"name",y:11},he(t.name)),E("title",{},`${t.title}
${t.name}`))}function gs(e,t,o,{scale:s,largestCopy:n}){let[[r,l],[i,a]]=[t.at,t.size],p=!1,d=o.map(m=>{let u=e.edges.find(({tensor:y,to:k})=>y===m.tensor&&k===m.box),h={in:[r+i/2,l],inside:[r-i/2,l],after:[r,l+a/2+3],before:u?.curve.at(-1)},[g,w]=h[m.where]??h.in;p||=m.where==="before"&&g>r+4;let f=Math.max(12*Math.sqrt(s.of(m)/n),4),x=$e(m.kind,g,m.where==="before"?w-4:w,f);return E("path",{class:`\
mark ${m.kind}`,d:x},E("title",{},s.about(m)))});return E("g",{class:"copies","data-box":t.box},d,Go(t,o,s,p))}function Go(e,t,o,s){let[[n,r],[l,i]]=[e.at,e.size],a=o.sum(t),p=e.bundle?`${a} in ${t.length}`:a,d=p.length*ds+9,[m,u]=[s?n-l/2-4:n+l/2-d+4,r-i/2-9];return[E("rect",{class:"badge",x:m,y:u,width:d,height:14,rx:4}),E("text",{class:"badge-text",x:m+d/2,y:u+10.5},p)]}var xs=12;function bs(e,t){
let{bundle:o,size:s}=e,n=o.within?.length<=xs?` in ${o.within}`:"",r=i=>{i.stopPropagation(),t(o)},l=lt(e,{class:"box bundle","data-group":o.title,onclick:r},6,E("text",{class:"title",y:-2},o.label),E("text",{class:"name",y:13},`${o.boxes.length.toLocaleString("en")} nodes${n}`),E("title",{},`${o.title}
Click to unfold`));return l.prepend(E("rect",{class:"under",x:4-s[0]/2,y:4-s[1]/2,width:s[0],height:s[1],rx:6})),l}function ws(e){return!e||e.growth<ps?null:E("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function ys(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let o=e.querySelector(".name");o.dataset.own??=o.textContent,o.textContent=t?.text??o.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function it(e,t){let o=[];if(e.size>0)for(let s of t)e.has(s)&&o.push(e.get(s));return o}function ct(e,t,o,s){let{segment:n}=e,r=n.edges.map(h=>{let g=E("path",{class:"line",d:fs(h.curve)}),w=h.to!==void 0&&E("path",{class:"head",d:ms(h.curve)});return{tensor:h.tensor,element:E("g",{},g,w)}}),l=n.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?bs(h,s):hs(h,t.boxes[h.box])})),i=n.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let g=t.tensors[h.tensor],w=E("text",{y:3.6},h.label),x={"data-box":h.box??o[h.tensor],"data-tensor":g.name,"data-jump":h.kind!=="tensor"},y=lt(h,x,9,w,E("title"));return{item:h,tensor:g,text:w,element:y}}),a=E(
"g"),p=[r,l,i].map(h=>h.map(g=>g.element)),d=E("g",{transform:`translate(${e.origin.join(" ")})`},p,a);function m(h,g){let{item:w,tensor:f,text:x,element:y}=h,k=g.orderOf(w.tensor),T=g.changed.has(w.tensor),C=[g.pinned.has(w.tensor)&&"pinned",T&&"changed",T&&g.flashes&&"flash"].filter(Boolean),v=[g.changed.get(w.tensor),g.ambiguous.has(w.tensor),g.padded.get(w.tensor)],b=JSON.stringify([k,g.classOf(
w.tensor),C,v]);if(b===h.look)return;h.look=b,y.lastChild.textContent=[f.name,f.type,g.changed.get(w.tensor)].filter(Boolean).join(`
`),y.setAttribute("class",["pill",w.kind,g.classOf(w.tensor),...C].join(" "));let $=T?Math.min(Math.abs(o[w.tensor]-g.editedBox)*us,700):0;y.style.setProperty("--delay",`${$}ms`),w.kind==="tensor"&&A(x,E("tspan",{},f.shape),k.letters&&E("tspan",{class:"letters",dx:6},k.letters),k.digits&&E("tspan",{class:k.letters?"digits":"letters",dx:6},k.digits),g.ambiguous.has(w.tensor)&&E("tspan",{class:"lett\
ers"},"*"),ws(g.padded.get(w.tensor)))}function u({item:h,members:g,label:w,element:f},x){let[y,k]=[it(x.copiesAt,g).flat(),it(x.flags,g)],T=Object.keys(xe).find(b=>k.includes(b));for(let b in xe)f.classList.toggle(b,b===T);f.classList.toggle("pruned",g.every(b=>x.pruned.has(b))),f.classList.toggle("moves",y.some(b=>h.bundle||b.where.startsWith("in")));let[C,v]=[f.querySelector(".title"),(xe[T]??"")+
w];return C.textContent!==v&&(C.textContent=v),ys(f,x.timeOf?.(g)),y.length?h.bundle?Go(h,y,x.scale):gs(n,h,y,x):null}return{element:d,paint(h){for(let{tensor:w,element:f}of r)Me(f,`edge ${h.classOf(w)}`);for(let w of i)m(w,h);let g=E("g",{},l.map(w=>u(w,h)));g.isEqualNode(a)||a.replaceChildren(...g.childNodes)},highlight(h){for(let{members:g,element:w}of l){let f=it(h.marks,g),x=Ho.find(y=>f.includes(
y));for(let y of Ho)w.classList.toggle(y,y===x)}}}}var Wo={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function Uo(e,t,o){return t+32<=o?(o-t)/2:Math.min(Math.max(o/2-e,o-t-64),16)}function qo(e,{onChange:t}){let[o,s]=[null,null],[n,r,l]=[0,0,1],i=!1,a=new Map,p=!1,d=()=>Math.min((e.clientWidth-32)/o.width,(e.clientHeight-32)/o.height,1.2);function m(){let[v,b]=[e.clientWidth,e.clientHeight];n=Math.min(Math.max(n,60-o.width*
l),v-60),r=Math.min(Math.max(r,60-o.height*l),b-60),t({x:n,y:r,scale:l},{x:-n/l,y:-r/l,width:v/l,height:b/l})}function u(v,b=l){l=b,n=Uo(v.x*l,o.width*l,e.clientWidth),r=Uo(v.y*l,o.height*l,e.clientHeight),m()}function h(v,b=e.clientWidth/2,$=e.clientHeight/2){let O=Math.min(Math.max(l*v,d()*.7),2.5);n=b-(b-n)*O/l,r=$-($-r)*O/l,l=O,m()}function g(v,b){n+=v,r+=b,m()}let w=()=>u({x:o.width/2,y:o.height/
2},d());function f(v){let[b,$]=[n+v.x*l,r+v.y*l];return b<64||b>e.clientWidth-64||$<16||$>e.clientHeight-48}function x(){if(d()>=.7)return w();l=.9,n=Math.max((e.clientWidth-o.width*l)/2,16),r=0,f(s)?u(s):m()}function y(v){let b=v.ctrlKey||v.metaKey;if(!b&&!e.matches(":focus-within"))return;v.preventDefault();let $=v.deltaMode?16:1,O=e.getBoundingClientRect(),R=Math.max(-40,Math.min(40,v.deltaY*$));
b?h(Math.exp(-R/130),v.clientX-O.left,v.clientY-O.top):g(-v.deltaX*$,-v.deltaY*$)}function k(){let[v,b=v]=a.values(),$=Math.hypot(v.x-b.x,v.y-b.y);return{x:(v.x+b.x)/2,y:(v.y+b.y)/2,span:$}}function T(v){v.buttons||a.delete(v.pointerId);let[b,$]=[a.get(v.pointerId),{x:v.clientX,y:v.clientY}];if(!b||!p&&Math.hypot($.x-b.x,$.y-b.y)<4)return;e.setPointerCapture(v.pointerId),p=!0;let O=k();a.set(v.pointerId,
$);let[R,M]=[k(),e.getBoundingClientRect()];g(R.x-O.x,R.y-O.y),O.span&&R.span&&h(R.span/O.span,R.x-M.left,R.y-M.top)}e.addEventListener("wheel",y,{passive:!1}),e.addEventListener("pointerdown",v=>{v.isPrimary&&(a.clear(),p=!1),v.button===0&&a.set(v.pointerId,{x:v.clientX,y:v.clientY})}),e.addEventListener("pointermove",T);for(let v of["pointerup","pointercancel"])e.addEventListener(v,b=>a.delete(b.
pointerId));e.addEventListener("click",v=>p&&v.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",v=>{if(!(v.ctrlKey||v.metaKey)){if(v.key in Wo)g(...Wo[v.key]);else if(v.key==="+"||v.key==="=")h(1.3);else if(v.key==="-")h(1/1.3);else if(v.key==="0")w();else return;v.preventDefault()}});let C=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(i?m():x(),i=!0)});return C.observe(
e),{fit:w,zoom:h,centreOn:u,reveal(v,b){(!b||f(v))&&u(v,b?l:Math.max(l,.9))},setDrawing(v,b,$){[o,s]=[v,b??{x:0,y:0}],i&&($?g(($.x-b.x)*l,($.y-b.y)*l):x())},dispose:()=>C.disconnect()}}var Vo=3e3,Xo=12e3,vs=.42,ks=6.2;function Ss({items:e}){let{box:t,bundle:o}=e.find(({kind:s})=>s==="box"||s==="bundle");return o?.boxes[0]??t}function $s({segment:e,x:t,y:o,width:s,height:n},r,l){let[i,a]=[Math.floor((s-44)/ks),e.title||(r?.title??"")],p=a.length>i?`\u2026${a.slice(1-i)}`:a,d=u=>{u.stopPropagation(),l(r,Ss(e))},m=r&&E("g",{class:"fold",transform:`translate(${t+s-14} ${o+13})`,onclick:d},
E("circle",{r:8}),E("path",{d:"M-4 0h8"}),E("title",{},`Fold ${r.title}`));return{outline:E("rect",{class:e.backward?"frame backward":"frame",x:t,y:o,width:s,height:n,rx:10}),title:[E("text",{class:"frame-title",x:t+10,y:o+15},p),m]}}function Ms(e,t){let[o,s]=[t.width/4,t.height/4];return e.x<t.x+t.width+o&&e.x+e.width>t.x-o&&e.y<t.y+t.height+s&&e.y+e.height>t.y-s}var Pe=e=>e.reduce((t,o)=>t+o.segment.
items.length,0);function Yo(e,t,{groupOf:o,onSelect:s,onJump:n,onOpen:r,onFold:l}){let[i,a,p]=[E("g"),E("g"),new Map],d=c("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},E("svg",{width:"100%",height:"100%"},a)),[m,u,h,g,w]=[null,new Map,[],null,{marks:new Map}],f=null;function x(b){for(let[$,O]of p)b.has($)||(O.element.remove(),p.delete($));for(let $ of b){
if(p.has($))continue;let O=ct($,e,t.writers,r);g&&O.paint({...g,flashes:!1}),O.highlight(w),i.append(O.element),p.set($,O)}}let y=jo(b=>k.centreOn(b)),k=qo(d,{onChange({x:b,y:$,scale:O},R){a.setAttribute("transform",`translate(${b} ${$}) scale(${O})`),d.classList.toggle("far",O<vs),f=R,y.show(R);let M=m.frames.filter(P=>Ms(P,R));d.classList.toggle("outlines-only",Pe(M)>Vo),x(new Set(Pe(M)>Vo?[]:M))}});
function T(){for(let{element:$,tensor:O,wraps:R}of h)Me($,`edge ${g.classOf(O)} ${R?"wraps":""}`);let b=new Set([...g.copiesAt.keys()].map($=>m.places[$].frame));for(let[$,{outline:O}]of u)O.classList.toggle("copying",b.has($));for(let $ of p.values())$.paint(g);y.paint(g)}d.addEventListener("click",b=>{let $=b.target.closest("[data-box]");($&&($.hasAttribute("data-jump")||d.classList.contains("fa\
r"))?n:s)($&&Number($.dataset.box))});let C=(b,$,O)=>c("button",{title:$,"aria-label":$,onclick:O},b),v=c("div",{class:"zoom"},C("+","Zoom in",()=>k.zoom(1.4)),C("\u2212","Zoom out",()=>k.zoom(1/1.4)),C("Fit","Fit the whole graph",k.fit));return{element:c("div",{class:"drawing"},d,y.element,v),focus:()=>d.focus({preventScroll:!0}),isFolded:b=>m.places[b].isFolded,reveal:(b,$)=>k.reveal(m.places[b],
$),dispose:k.dispose,middleBox(){let b=({x:O,y:R})=>Math.hypot(O-f.x-f.width/2,R-f.y-f.height/2),{places:$}=m;return $.reduce((O,R,M)=>f&&b(R)<b($[O])?M:O,0)},show(b,$,O=$){let R=$===void 0?null:m.places[O];m=Do(b),u=new Map(m.frames.map(N=>[N,$s(N,o(N.segment),l)])),h=m.connectors.map(N=>({...N,element:E("g",{},E("path",{class:"line",d:N.path}))})),x(new Set);let[M,P]=["outline","title"].map(N=>[
...u.values()].map(S=>S[N]));A(a,M,h.map(({element:N})=>N),P,i),y.draw(m),g&&T(),k.setDrawing(m.size,m.places[$??0],R)},paint(b){g=b,g&&T()},highlight(b){w=b,d.classList.toggle("dimmed",!!b.dims);for(let $ of p.values())$.highlight(w)},inFrames(b){return Pe(m.frames)>Xo?null:b(m.frames.map($=>{let[{outline:O,title:R},M]=[u.get($),ct($,e,t.writers,r)];return M.paint({...g,flashes:!1}),{frame:$,elements:[
O,R[0],M.element]}}))},whole(b){if(Pe(m.frames)>Xo)return null;d.classList.remove("far","outlines-only"),x(new Set(m.frames));let $=b(a,m.size,getComputedStyle(d).backgroundColor);return k.zoom(1),$}}}var Es=1500,Ts=300,Os=2;function dt(e,t){let o=e.groups.map(f=>({...f,label:he(f.title)}));for(let f of o)f.depth=f.parent===null?0:o[f.parent].depth+1;let s=o.map(({title:f,first:x,depth:y})=>[y,f,e.boxes[x].name].join()),n=o.reduce((f,x)=>Math.max(f,x.depth+1),0),r=f=>e.boxes[f].kind!=="input"&&e.boxes[f].kind!=="output",l=({first:f,last:x})=>me(f,x+1).filter(r),i=f=>r(f)?o.filter(({first:x,last:y})=>x<=
f&&f<=y):[],[a,p,d]=[new Set,n,null];function m(){let f=[];for(let{id:x,parent:y}of o)f[x]=y!==null&&(f[y]||a.has(y));return o.filter(({id:x})=>a.has(x)&&!f[x]).map(x=>({...x,within:o[x.parent]?.label,boxes:l(x)}))}function u(){let f=[[]],x=0;for(let{boxes:k}of e.segments){x>=rt&&(f.push([]),x=0);for(let T of k)d.has(T)?(f.push([]),x++):r(T)&&f.at(-1).push(T)}let y="no copies";return f.filter(k=>k.
length>=Os).map(k=>({title:y,label:y,boxes:k}))}let h=()=>d?u():m(),g=()=>h().reduce((f,{boxes:x})=>f-x.length+1,e.boxes.length);function w(f){[p,d]=[Math.min(Math.max(f,0),n),null];let x=f<=n;a=new Set(o.filter(y=>y.depth>=p||y.isFusion&&x).map(({id:y})=>y))}if(w(n),g()>Es)for(;p>0&&g()>Ts;)w(p-1);return{bundles:h,around:i,canFold:o.length>0,isNearCopies:()=>d!==null,changeDepth(f){let x=g();do w(
p+f);while(g()===x&&p>0&&p<n);f>0&&g()===x&&w(n+1)},memento:()=>({depth:p,folded:new Set([...a].map(f=>s[f])),nearCopies:d}),resume(f,x){p=Math.min(f.depth,n+1),a=new Set(o.filter(({id:y})=>f.folded.has(s[y])).map(({id:y})=>y)),d=f.nearCopies&&new Set([...f.nearCopies].map(x))},fold(f){d=null,a.add(f.id)},open(f){if(d)for(let x of f.boxes)d.add(x);else a.delete(f.id)},reveal(f){if(d)d.add(f);else for(let{
id:x}of i(f))a.delete(x)},keepNear(f){d=f&&new Set(f.flatMap(x=>[x,...t.producers(x),...t.consumers(x)]))}}}function Ko(e,t,o){let[s,n]=[dt(e,t),st(e,t)],r=Yo(e,t,{groupOf:u,onSelect:w,onJump:x,onOpen:y,onFold:k}),[l,i,a,p,d]=[null,null,null,[],[]],m=!1;function u({items:S}){let z=S.flatMap(({kind:I,box:ae,bundle:ue})=>I==="box"?[ae]:ue?[ue.boxes[0],ue.boxes.at(-1)]:[]).filter(I=>!["input","output"].includes(e.boxes[I].kind)),B=({id:I})=>S.some(({bundle:ae})=>ae?.id===I);return z.length&&!s.isNearCopies()?
s.around(z[0]).findLast(I=>I.last>=z.at(-1)&&!B(I)):void 0}let h=(S,_)=>r.show(n(s.bundles()),S,_);function g(){let S=a&&i!==null?t.reach(i,t[a]):[],_=[["found",d],["traced",S],["has",p[0]??[]],["needs",p[1]??[]],["selected",[i]]],z=new Map(_.flatMap(([B,I])=>[...I].map(ae=>[ae,B])));r.highlight({marks:z,dims:a&&i!==null||m})}function w(S){[i,p,a]=[S,[],S===null?null:a],m=!1,g(),o(S)}function f(S,_=!1){
r.isFolded(S)&&(s.reveal(S),h(S)),r.reveal(S,_)}function x(S){S!=null&&(f(S),w(S))}function y(S){s.open(S),h(S.boxes[0])}function k(S,_=i){s.fold(S),h(_),r.reveal(_,!0)}function T(S){let[_,z]=[s.memento(),r.middleBox()],B=S();[s,n]=[dt(e,t),st(e,t)],s.resume(_,B),[i,p,d]=[B(i)??null,[],[]],r.paint(null),h(B(z),z),g()}let C=()=>[...l.copies,...l.notices.filter(({kind:S})=>S==="error")].map(({box:S})=>S).
filter(S=>S!==null);function v(S){let _=[...new Set(l.copies.toSorted((B,I)=>I.bytes-B.bytes).map(({box:B})=>B))],z=_.indexOf(i);x(_.at(z<0?Math.min(S,0):(z+S)%_.length))}function b(S){S(),h(i??void 0),i!==null&&r.reveal(i,!0)}function $(S){a=a===S?null:S,g()}let[O,R]=[()=>l.copies.length>0,()=>i!==null],M=(S,_)=>({key:S,title:`Trace all its ${_}`,run:()=>$(_),isEnabled:R}),P=(S,_,z,B)=>({key:S,label:_,
title:z,joins:B>0,run:()=>b(()=>s.changeDepth(B)),isEnabled:()=>s.canFold}),N=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>v(-1),isEnabled:O},{key:"n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>v(1),isEnabled:O},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>b(()=>s.keepNear(s.isNearCopies()?null:C())),isOn:()=>s.isNearCopies()},
P("[","Fold","Fold one level",-1),P("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>k(s.around(i).at(-1)),isEnabled:()=>R()&&s.around(i).length>0},{key:"k",title:"Go to its producer",run:()=>x(t.producers(i)[0]),isEnabled:R},{key:"j",title:"Go to its consumer",run:()=>x(i===null?0:t.consumers(i)[0])},M("u","producers"),M("d","consumers"),{key:"Escape",title:"Sele\
ct nothing",run:()=>w(null)}];return h(),{drawing:r,commands:N,goTo:x,select:w,reveal:f,fold:k,trace:$,changeScene:T,around:S=>s.around(S),selected:()=>i,traced:()=>a,update(S){l=S,s.isNearCopies()&&(s.keepNear([...C(),...i===null?[]:[i]]),h(i??r.middleBox()))},light(S){p=S,g()},mark(S,_){[d,m]=[S,_&&S.length>0],g()}}}var Qo=.7,Jo=1200,Zo=40,Cs="The drawing is too large to print. Fold it, or show only the copies.";function Ls(e,{rows:t,columns:o,sorted:s}){let n=a=>o[s].value(a)??0,r=a=>c("tr",{},o.map(p=>c("td",{class:p.class},(p.cell??p.value)(a)))),l=s===void 0?t:t.toSorted((a,p)=>n(p)-n(a)),i=o.map(({title:a})=>c("th",{},a));return[c("h2",{},`${e}: ${t.length.toLocaleString("en")}`),c("table",{},c("thead",{},
c("tr",{},i)),Te(c("tbody",{},l.map(r)),o))]}function*As({frame:e,elements:t}){for(let o=0;o===0||o+Zo<e.height;o+=Jo-Zo){let[s,n]=[e.width+4,Math.min(e.height-o,Jo)+4],r=`${e.x-2} ${e.y+o-2} ${s} ${n}`,l=t.map(i=>i.cloneNode(!0));yield E("svg",{viewBox:r,width:s*Qo},l)}}function Ns(e){let t=e.flatMap(n=>[...As(n)]),o=c("div",{class:"canvas"},t),s=e.reduce((n,{frame:r})=>Math.max(n,r.width),0);return o.
style.columnWidth=`${s*Qo*.85}px`,o}function en(e,{drawing:t,legend:o,tables:s,stateNow:n}){let[r,l]=[null,!1];function i(){a();let d=n(),m=Object.entries(s.all()).filter(([u,{rows:h}])=>u!=="Tensors"&&h.length>0);r=c("div",{class:"paper"},c("p",{},`Below is strategy ${d.strategy} on target ${d.target}.`),m.map(([u,h])=>Ls(u,h)),c("h2",{},"The graph, down each column and on to the next"),o.element.
cloneNode(!0),t.inFrames(Ns)??c("p",{},Cs)),e.append(r),l=e.classList.contains("dark"),e.classList.remove("dark")}function a(){r&&(r.remove(),r=null,e.classList.toggle("dark",l))}let p=new AbortController;return addEventListener("beforeprint",i,{signal:p.signal}),addEventListener("afterprint",a,{signal:p.signal}),()=>p.abort()}var tn={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function on(e){let t=(o,s,...n)=>({key:o,title:s,run(){let r=l=>[...e.querySelectorAll(l)].find(i=>i.checkVisibility());n.map(r).find(Boolean)?.focus()}});return[t("l","Go to the layouts, or the panel","aside .result .picker button","aside :is(a, button, input)"),t("i","Go to the input sizes",".size-fields input"),t("r","Go to the table's rows",
"tr.selected","tr[data-box]","[role=tab]",".stepper input"),t("s","Go to the strategies and the target",".total[aria-pressed=true]"),t("g","Go to the drawing",".canvas")]}function nn(e){function t(s){for(let n of e.querySelectorAll("tr[tabindex]"))n.tabIndex=n===s?0:-1}let o=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabindex]"));new MutationObserver(o).observe(e,{childList:!0}),
e.addEventListener("focusin",s=>t(s.target.closest("tr"))),e.addEventListener("keydown",s=>{if(!(s.key in tn))return;s.preventDefault();let n=[...e.querySelectorAll("tr[tabindex]")],r=n.indexOf(s.target.closest("tr")),l=Math.min(Math.max(r+tn[s.key],0),n.length-1);n[l].focus()})}var pt=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),rn=({orders:e})=>e.map(({letters:t,digits:o,key:s})=>pt(`${t} ${o} ${s}`));function sn(e,{onMatches:t,goTo:o,onLeave:s}){let n=c("span",{class:"count","aria-live":"polite"}),r=c("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:g,onkeydown(f){f.key==="Enter"&&a.length&&w(f.shiftKey?
-1:1),f.key==="Escape"&&(r.value="",g(),s())}}),[l,i,a,p,d]=[null,null,[],-1,null],m=()=>pt(r.value).split(/\s+/).filter(Boolean);function u({title:f,name:x,writes:y}){let k=y.map(T=>e.tensors[T]);return pt([f,x,...k.map(T=>`${T.name} ${T.shape} ${T.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(f){l!==e.boxes&&([l,i]=[e.boxes,e.boxes.map(u)]);let x=rn(d);return f.reduce((y,k)=>{let T=x.map(
v=>v.includes(k)),C=v=>T[d.tensorOrders[v]];return y.filter(v=>i[v].includes(k)||e.boxes[v].writes.some(C))},me(0,i.length))}function g(f){let x=m();a=x.length?h(x):[],p=-1,n.textContent=x.length?`${a.length.toLocaleString("en")} found`:"",t(a,!!f)}function w(f){p=(Math.max(p,f<0?0:-1)+f+a.length)%a.length,n.textContent=`${p+1} of ${a.length.toLocaleString("en")}`,o(a[p])}return{element:c("span",{
class:"search"},r,n),focus:()=>r.select(),update(f){let x=[d??f,f].flatMap(rn).join(" ");d=f,m().some(y=>l!==e.boxes||x.includes(y))&&g()}}}var _s=900;function Rs(e){let[t,o]=[V(e),V(e,"optimal")],s=e.pins.length?"given your pins, ":"",n=t.fails?"fails":`costs ${U(t.bytes)}, with ${t.count}`,r=`Done: ${s}${e.strategy} ${n}. `;if(!o||e.strategy==="optimal")return r;if(o.fails)return`${r}Strategy optimal fails${t.fails?" too":""}. `;let[l,i]=[o.proven?"The optimum":"The best plan found",t.bytes-o.bytes];return t.fails?`${r}${l} runs, an\
d costs ${U(o.bytes)}. `:`${r}${l} costs ${i>0?`${U(o.bytes)}, ${U(i)} less`:"no less"}. `}function zs(e){let t=o=>new Map(e.flatMap(s=>s[o].map(([n,r,l,i])=>[n,{key:r,letters:l,digits:i}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:o})=>o)),boxes:new Set(e.map(({box:o})=>o)),fresh:new Set(e.at(-1).decided.map(([o])=>o)),box:e.at(-1).box}}function an({onStep:e,showOptimum:t}){
let o=(f,x,y)=>c("button",{title:x,"aria-label":x,onclick:y},f),s=o("Play","Play or pause",()=>u(!m)),n=c("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(n.value))}),[r,l]=[c("span",{class:"count"}),c("p",{"aria-live":"polite"})],i=c("div",{class:"stepper",hidden:!0},c("div",{},o("\u2039","Previous step",()=>h(d-1)),s,o("\u203A","Next step",()=>h(d+1)),n,r),l),[a,p,d,m]=[null,
null,0,null];function u(f){clearInterval(m),f&&d===a.length&&w(0),m=f?setInterval(()=>w(d+1),_s):null,s.textContent=f?"Pause":"Play"}function h(f){u(!1),w(f)}function g(){let f=c("button",{class:"link",onclick:t},"Show strategy optimal");return[Rs(p),p.strategy!=="optimal"&&f]}function w(f){d=n.value=Math.min(Math.max(f,0),a.length);let x=a[d];r.textContent=x?`${d+1} of ${a.length}`:"end",x||u(!1),
A(l,x?[c("span",{class:`action ${x.action}`},x.action),H(x.text)]:g()).scrollTop=0,e(x?zs(a.slice(0,d+1)):null)}return{element:i,isOpen:()=>a!==null,step:f=>h(d+f),open(f,x){[a,p,n.max,i.hidden]=[f,x,f.length,!1],i.parentElement.scrollIntoView({block:"nearest"}),w(0)},close(){u(!1),[a,i.hidden]=[null,!0]}}}var ut=20,Bs=400,Is=new Intl.Collator("en",{numeric:!0});function ln(e,t,o,s){let[n,r,l]=[c("tr"),c("tbody"),c("div",{class:"tabs",role:"tablist"})],i=c("div",{class:"scroller",onscroll:$},c("table",{},c("thead",{},n),r)),a=c("button",{class:"link",title:"Download this table",onclick:k},"CSV"),p=c("div",{class:"tables"},c("div",{class:"bar"},l,a),i);nn(r);let d={},[m,u,h,g,w]=[null,"Copies",null,0,
new Map],f=()=>`${u} ${m[u].columns[0].title}`,x=()=>d[f()]??{column:m[u].sorted,falls:!0};function y(){let[{rows:M,columns:P},{column:N,falls:S}]=[m[u],x()];if(N===void 0)return M;let{value:_}=P[N],z=(B,I)=>typeof B=="string"?Is.compare(B,I):(B??0)-(I??0);return M.toSorted((B,I)=>z(_(B),_(I))*(S?-1:1))}function k(){let{columns:M}=m[u],P=[M.map(({title:N})=>N),...y().map(N=>M.map(({value:S})=>S(N)))];
ge(`${e.model}-${u.toLowerCase()}.csv`,Ct(P),"text/csv")}function T({title:M,width:P,falls:N=M==="Bytes"},S){let{column:_,falls:z}=x(),I=c("th",{"aria-sort":_===S&&(z?"descending":"ascending")},c("button",{onclick:()=>{d[f()]={column:S,falls:_===S?!z:N},b()}},M));return I.style.width=P??"",I}function C(M){let P=()=>M.box!==null&&o(M.box);return c("tr",{"data-box":M.box,tabindex:0,onclick:P,onkeydown:N=>N.
key==="Enter"&&P()},m[u].columns.map(N=>c("td",{class:N.class,title:N.value(M)},(N.cell??N.value)(M))))}function v(M){let[{columns:P},N]=[m[u],w],S=P.map(({title:_})=>_).join();return w=new Map,M.map(_=>{let z=JSON.stringify([S,_.box,_.line,...P.map(({value:I})=>I(_))]),B=!w.has(z)&&N.get(z)||C(_);return w.set(z,B),B})}function b(M=ut){let[{columns:P,empty:N},S]=[m[u],y()],_=(...I)=>c("tr",{class:"\
wide"},c("td",{colspan:P.length},I));g=M;let z=I=>c("button",{role:"tab","aria-selected":String(I===u),onclick:()=>R(I)},`${I} `,c("span",{class:"muted"},m[I].rows.length.toLocaleString("en")));A(l,Object.keys(m).map(z)),A(n,P.map(T));let B=S.length>M?`${(S.length-M).toLocaleString("en")} more`:!S.length&&N;bt(Te(r,P),[...v(S.slice(0,M)),...B?[_(B)]:[]]),O()}function $(){i.scrollTop+2*i.clientHeight>
i.scrollHeight&&g<m[u].rows.length&&b(2*g)}function O(){for(let M of r.children)M.classList.toggle("selected",M.dataset.box===String(h))}function R(M){u=M,b(),i.scrollTop=0}return{element:p,open:R,all:()=>m,update(M){m=s(zt(e,t,M)),m[u]||(u="Copies"),b(Math.max(g,ut))},select(M){h=M;let P=y().findIndex(z=>M!==null&&z.box===M);P>=g&&P<Bs&&b(P+ut),O();let N=r.querySelector(".selected"),[S,_]=[i.scrollTop+
n.offsetHeight,i.scrollTop+i.clientHeight];N&&(N.offsetTop<S||N.offsetTop+N.offsetHeight>_)&&(i.scrollTop=N.offsetTop-i.clientHeight/2)}}}var cn={current:"What happens today: each node keeps the file's layout if the target allows it",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The least that can be copied under this target's model",tuned:"The changes that tuning chose"},dn=e=>["current","propagate","optimal"].every(t=>V(e,t));function Ps({change:e,fails:t}){return e!==0&&c("span",{class:`\
change ${e>0||t?"worse":"better"}`},le(e))}function Ds({bytes:e,moved:t,padding:o}){return c("span",{class:"row padding"},`${e>t?"with":"+"} ${U(o)} padding`)}function Fs(e,t){return[[c("span",{class:"strategy"},e),c("b",{},"\u2026"),t&&"\xA0"].map(s=>s&&c("span",{class:"row"},s)),c("span",{class:"bar"})]}function pn(e,{editable:t,act:o,fastest:s}){let n=new Map(Object.keys(cn).map(f=>[f,c("button",
{class:"total","data-strategy":f,onclick:()=>o({action:"strategy",name:f})})])),r=c("select",{"aria-label":"Target",onchange:()=>o({action:"target",name:r.value})}),l=c("select",{"aria-label":"Pins",onchange:()=>o({action:"pinned",name:l.value==="yours"})},["yours","none"].map(f=>c("option",{},f))),[i,a]=[c("label",{},"Target",r),c("label",{},"Pins",l)],p=c("button",{onclick:()=>o({action:"redo"})},
"Redo"),d=c("button",{onclick:()=>o({action:"undo"})},"Undo"),m=c("button",{onclick:()=>o({action:"reset"})},"Reset"),u=ke({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:f})=>f&&o({action:"config",number:Number(f)})),[h,g]=[c("div",{class:"muted"}),c("div",{class:"muted baseline"})];return{element:c("header",{},c("div",{class:"model"},c("h1",{title:e.model},e.model),
c("div",{class:"muted",title:e.about},e.about),h,g),c("div",{class:"totals",role:"group","aria-label":"Strategies"},[...n.values()],s),c("div",{class:"settings"},t&&e.configs>0&&c("label",{},"Config",u),i,a,t&&c("div",{},d,p,m))),update(f){let x=Math.max(1,...f.totals.map(k=>k.moved+k.padding)),y=f.totals.some(k=>k.padding>0);n.forEach((k,T)=>{let C=V(f,T);if(k.setAttribute("aria-pressed",T===f.strategy),
k.hidden=T==="tuned"&&(!C||!!f.time?.fastest),!C){A(k,Fs(T,y));return}k.title=`${cn[C.strategy]}.
${C.bytes.toLocaleString("en")} bytes, ${C.verdict}.`;let v=["moved","padding"].map(b=>{let $=c("span",{class:b});return $.style.width=`${100*C[b]/x}%`,$});A(k,c("span",{class:"row"},c("span",{class:"strategy"},C.strategy),C.fails?c("span",{class:"change worse"},"\u26A0 fails"):C.count),c("span",{class:"row"},c("b",{},C.cost),Ps(C)),y&&Ds(C),c("span",{class:"bar"},v))}),Se(u,String(f.config??"")),
[h.textContent,h.title,h.hidden]=[`bytes at ${e.sizes}`,e.sizes,!e.sizes],[g.textContent,g.hidden]=[`as written, without pins: ${f.baseline}`,!f.baseline],r.length!==f.targets.length&&A(r,f.targets.map(k=>c("option",{value:k},k))),[i.hidden,a.hidden]=[f.targets.length<2,!f.hadPins],[r.value,l.value]=[f.target,f.pins.length?"yours":"none"],p.disabled=!f.canRedo,r.title=f.targetAbout,d.disabled=!f.canUndo,
m.disabled=!f.canReset}}}function un(e,t){let{scene:o,editable:s,request:n}=t,[r,l,i,a]=[null,null,null,0],p=c("div",{class:"explorer",tabindex:-1}),[d,m,u]=[Fe(o),co(),_o()],{ask:h,element:g}=Ro(p,t.request),w=Ko(o,d,wn),{drawing:f,goTo:x}=w,y=sn(o,{onMatches:w.mark,goTo:x,onLeave:f.focus}),k=an({onStep:ue,showOptimum:()=>z({action:"strategy",name:"optimal"})}),T=To(o,{state:()=>r??t.state(),editable:s,act:z,onSwitch:I}),
[C,v]=[pn(o,{editable:s,act:z,fastest:T.card}),vt(m,o)],b=ln(o,d,x,T.tables),$=s?Nt(o,{ask:h,act:z,showError:L=>u.show(L,!0)}):null,O=[y,v,b],[R,M]=[c("div",{class:"page"}),c("div")],P=c("aside",{"aria-label":"Details"},R,$?.element),N=(L,D,j)=>({key:L,title:j,run:()=>z({action:D})}),S=Oo(p,y,[{key:"/",title:"Search",run:y.focus},...on(p),...w.commands,{key:"w",label:"Watch",title:"Watch propagati\
on",run:ae,isOn:k.isOpen,isEnabled:()=>r.hasSteps},{key:",",title:"Previous step",run:()=>k.step(-1),isEnabled:k.isOpen},{key:".",title:"Next step",run:()=>k.step(1),isEnabled:k.isOpen},...s?[N("z","undo","Undo"),N("Z","redo","Redo")]:[],...T.commands,{label:"SVG",title:"Download the drawing",run:bn}]);f.element.append(u.element,g,S.help);let _=[S.element,k.element,f.element,T.legend,v.element,b.element];
p.append(C.element,M,c("main",{},c("div",{class:"stage"},_),P));async function z(L){let D=await h(L),j=!D.error&&!D.stopped;j||C.update(r);let Q=j&&(L.action==="pin"||L.action==="unpin")&&i,X=[D.message,D.stopped&&"Stopped. The plan is as it was.",Q&&Ge(Q)];return Q?.failure&&X.reverse(),u.show(D.error??X.filter(Boolean).join(" "),!!(D.error||Q?.failure)),j}function B(L){l=kt(r,m,{changes:i,editedBox:w.
selected(),settled:L}),f.paint(L?l:T.painted(l))}function I(){k.close(),B(null);for(let L of[T,S,b])L.update(r)}async function ae(){if(k.isOpen())return k.close(),ue(null);if(!(r.isReplayed||r.strategy==="propagate")&&!await z({action:"strategy",name:"propagate"}))return;let[D,{steps:j}]=[r,await h({action:"steps"})];j?.length&&D===r?k.open(j,r):u.show("There are no steps to show for this graph."),
S.update()}function ue(L){B(L),w.light([L?.box==null?[]:[L.box]]),L?.box!=null&&w.reveal(L.box,!0)}let xn=en(p,{drawing:f,legend:v,tables:b,stateNow:()=>r});function bn(){let L=f.whole(Ot);L?ge(`${o.model}.svg`,L,"image/svg+xml"):u.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function wn(L){b.select(L),S.update(),De(!0)}async function De(L){let[D,j]=[++a,w.selected()],
X={scene:o,state:r,paint:l,changes:i,links:d,navigation:w,editable:s,ask:h,act:z,price:(fe,ve)=>t.request({action:"price",key:fe,layout:ve}),goTo:x,request:n},ie=j===null&&Wt(X);if(j!==null){let{details:fe,record:ve,error:mt,stopped:Mn}=await h({action:"details",box:j});if(D!==a||Mn)return;if(mt)return u.show(mt,!0);if(!ve)return;let En=fe?.copies.length?fe.copies:fe?.results??[],ht=Tn=>En.flatMap(
({chains:On})=>On[Tn]??[]);k.isOpen()||w.light([ht(0),ht(1)]),ie=lo(j,ve,fe,X)}L&&R.matches(":focus-within")&&f.focus(),L?A(R,ie).scrollTop=0:Ao(R,()=>A(R,ie))}function yn(L){let D=({kind:X,name:ie})=>`${X} ${ie}`,[j,Q]=[o.boxes,new Map(L.boxes.map((X,ie)=>[D(X),ie]))];return Object.assign(o,L),Object.assign(d,Fe(o)),X=>j[X]?Q.get(D(j[X])):void 0}function ft(L){let D=r;if(!(D===t.state()&&!L)){r=t.
state(),L&&w.changeScene(()=>yn(L)),i=D&&!L?Tt(D,r):null,k.close(),m.update(r),B(null);for(let j of[w,T,S,$,...D&&!L?[]:O])j?.update(r);C.update(r),A(M,No(r,x,()=>b.open("Notices"))),requestAnimationFrame(()=>setTimeout(vn,0,r,D))}}async function vn(L,D){if(L!==r)return;if(D)for(let Q of O)Q.update(r);let j=D?null:r.time?.measured?.opensAt;j!=null&&w.selected()===null&&w.reveal(j),De(!1),dn(r)||await kn(
L),D&&s&&L===r&&t.request({action:"still"})}async function kn(L){let{totals:D}=await h({action:"totals"});L!==r||!D||(r.totals=D,C.update(r),w.selected()===null&&De(!1))}e.attachShadow({mode:"open"}).append(wo(),p);let[Sn,$n]=[yo(p),Lo(p,f.focus)];return ft(),{refresh:ft,goTo:x,dispose(){Sn(),$n(),xn(),k.close(),f.dispose()}}}var js="max(100vh - 130px, 480px)";function fn(e){return window.self===window.top?`min(${e}px, ${js})`:`${e}px`}function mn(e,t){let o=`.${e.get("_marker")}`,s=c("style",{},`${o}, .jp-OutputArea-child:has(${o}) { display: none !important; }`),n=c("div",{class:"layoutlab","data-lm-suppress-shortcuts":"true"});return t.replaceChildren(s,n),n}function Hs(e,t,o){if(t.length+o.length===0)return e;let[s,n]=[new Set(t),[]],r=0,l=()=>{for(;o[r]?.[0]===n.length;)n.push(o[r++][1])};return e.forEach((i,a)=>{l(),s.has(a)||n.push(i)}),l(),n}function hn(e,t){let{head:o,orders:s=[],padded:n=[],removed:r=[],added:l=[]}=t??{},i={...e,orders:[...e.orders],tensorOrders:e.tensorOrders.slice()};for(let[d,m]of s)i.tensorOrders[d]=i.orders.push(m)-1;let a=new Set(
s.map(([d])=>d)),p=e.padded.filter(({tensor:d})=>!a.has(d));return i.padded=[...p,...n].sort((d,m)=>d.tensor-m.tensor),{...i,copies:Hs(e.copies,r,l),...o}}var gn=["_scene","_whole","_state"];function Gs({model:e,el:t}){let o=new Map,s=Math.random().toString(36).slice(2),[n,r,l,i,a]=[0,!1,{},null,null];function p(y,k){let T=`${s}-${n++}`,C=new Promise(v=>o.set(T,{resolve:v,onProgress:k}));return e.send({...y,id:T}),C}async function d(){for(r=!0;o.size>0;)await p({action:"poll"});r=!1}function m(y){let k=o.get(y.id);k&&("progress"in y?(k.onProgress?.(
y.progress),r||d()):(o.delete(y.id),k.resolve(y)))}function u(){let y=l;if(l=Object.fromEntries(gn.map(k=>[k,e.get(k)])),l._whole!==y._whole&&(i=JSON.parse(l._whole)),l._whole!==y._whole||l._state!==y._state){let{patch:k,extras:T}=JSON.parse(l._state);a={...hn(i,k),...T}}return l._scene!==y._scene&&gt(JSON.parse(l._scene))}let h=()=>f.refresh(u()),[g,w]=[u(),mn(e,t)];w.style.height=fn(g.height);let f=un(
w,{scene:g,state:()=>a,request:p,editable:!0}),x=[...gn.map(y=>[`change:${y}`,h]),["msg:custom",m]];for(let[y,k]of x)e.on(y,k);return()=>{for(let[y,k]of x)e.off(y,k);f.dispose()}}var Pc={render:Gs};export{Pc as default};
