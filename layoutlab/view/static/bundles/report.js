var Se=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function ke(e,t){let n=[];for(let r=e;r<t;r++)n.push(r);return n}function Dt({boxes:e,looks:t,tensors:n,types:r,typeOf:s,groups:o,segments:l,placed:i,...a}){let d=0;function c(h){let[x,y,m,g]=t[h[0]],w=ke(d,d+h[2]);return d+=w.length,{kind:x,title:y,label:m,size:g,name:h[1],writes:w,reads:h.slice(3)}}function f(h,x){let[y,m,g,w]=r[s[x]];return{name:h,
type:y,bytes:m,shape:g,size:w}}let u=([h,x,y,m,g],w)=>({title:h,backward:y,enters:m,leaves:g,boxes:ke(l[w-1]?.[1]??0,x),...i[w]});return{...a,boxes:e.map(c),tensors:n.map(f),groups:o.map(([h,x,y,m,g],w)=>({id:w,title:h,first:x,last:y,parent:m,isFusion:g})),segments:l.map(u)}}function Ft(e,t,n){for(let[r,s]of Object.entries(t))r.startsWith("on")?e.addEventListener(r.slice(2),s):s!==!1&&s!=null&&e.setAttribute(r,s===!0?"":s);return I(e,n)}function I(e,...t){e.replaceChildren();for(let n of t.flat(1/0))n!=null&&n!==!1&&e.append(n);return e}function jt(e,t){let n=new Set(t);for(let s of[...e.children])n.has(s)||s.remove();let r=e.firstElementChild;for(let s of t)s===r?r=s.
nextElementSibling:e.insertBefore(s,r)}function p(e,t={},...n){return Ft(document.createElement(e),t,n)}function Pe(e,t){function n(){o.value!==o.defaultValue&&(o.defaultValue=o.value,t(o))}let o=p("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&n(),onblur:()=>o.getRootNode().activeElement!==o&&n(),...e});return o}function De(e,t){let n=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!n&&e.value!==t&&(e.value=t)}function z(e,t={},...n){return Ft(document.createElementNS("http://www.w3.org/2000/svg",e),t,n)}function Fe(e,t,n,r){let s=r*Math.SQRT2;return e==="in-kernel"?`M${t-s/2} ${n-s/2}h${s}v${s}h${-s}z`:`M${t} ${n-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`}function je(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function Ue(e){let t=p("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function He(e,t){return e.style.setProperty("--largest",t.find(({scale:n})=>n)?.scale()??1),e}var Ut=9,dr="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function pr(e){let t=e.filter(({letters:n})=>n);return new Set(t.map(({digits:n})=>n)).size<new Set(t.map(({letters:n,digits:r})=>n+r)).size}function Ht(e){return z("svg",{class:`edge ${e}`,width:28,height:8},z("path",
{class:"line",d:"M1 4H27"}))}function ur(){return z("svg",{width:18,height:12},z("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function pe(e){return z("svg",{width:14,height:14},z("path",{class:`mark ${e}`,d:Fe(e,7,7,5.5)}))}function Gt(e,t){let n=p("div",{class:"legend"}),r=(s,o,l)=>p("span",{title:s},o,l);return{element:n,update(s){let o=e.entries();I(n,o.slice(0,Ut).map(({key:l,count:i})=>r(
`${i} tensors, with their axes from outermost to innermost`,Ht(e.classOf(l)),l)),o.length>Ut&&r("Read their labels",Ht("order-other"),"others"),p("span",{class:"spacer"}),pr(e.inUse())&&p("span",{class:"muted hint",title:dr},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&r("Autograd runs these nodes to get the gradients",ur(),"backward pass"),r("A transpose or reshape of t\
he model moves data",pe("explicit"),"explicit copy"),r("A use needs another layout than its tensor has",pe("inserted"),"inserted copy"),s.copies.some(({kind:l})=>l==="in-kernel")&&r("The operator copies inside itself",pe("in-kernel"),"in-kernel copy"),s.padded.length>0&&r("With its padding, a tensor takes this many times its size",p("b",{class:"padding"},"\xD72"),"padded"),s.ambiguous.length>0&&r(
"Other dim orders describe the same bytes",p("b",{},"*"),"ambiguous"))}}}function et(e){let t=[],n=e.tensors.map(()=>[]),r=e.boxes.map(i=>i.reads.length>1?[...new Set(i.reads)]:i.reads);e.boxes.forEach((i,a)=>{for(let d of i.writes)t[d]=a;for(let d of r[a])n[d].push(a)});let s=i=>r[i].map(a=>t[a]),o=i=>e.boxes[i].writes.flatMap(a=>n[a]);function l(i,a){let d=new Set([i]);for(let c of d)for(let f of a(c))d.add(f);return d}return{writers:t,readers:n,reads:r,producers:s,consumers:o,
reach:l}}function $e(e,t){let n=Math.floor(e*10**t);return(e*2**(t+1)%2===1&&n%2===0?n/10**t:e).toFixed(t)}function Z(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],n=e/1024;for(;n>=1023.5&&t.length>1;)n/=1024,t.shift();return`${$e(n,n>=99.95?0:1)} ${t[0]}`}var xe=e=>e?`${e>0?"+":"\u2212"}${Z(Math.abs(e))}`:"\xB10",ae=(e,t=e.strategy)=>e.totals.find(n=>n.strategy===t),tt=e=>e.same?`${e.from}, ${e.
same}`:`${e.from} \u2192 ${e.to}`;var Ae={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},fr={key:"",letters:"",digits:""},mr={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":Z(e.reduce((t,n)=>t+n.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},hr=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function Wt(e,t,{changes:n,editedBox:r,settled:s}){let o=c=>e.orders[e.tensorOrders[c]];
function l(c){return!s||!o(c).key?o(c):s.orders.has(c)?s.orders.get(c):s.wanted.has(c)?hr(s.wanted.get(c)):fr}let i=c=>l(c).digits===o(c).digits,a=new Map;for(let[c,f]of e.copies.entries())(!s||s.copies.has(c))&&a.set(f.box,[...a.get(f.box)??[],f]);let d=e.notices.filter(({kind:c,box:f})=>c in Ae&&(!s||c!=="error"||s.boxes.has(f))).reverse();return{orderOf:l,classOf:c=>t.classOf(l(c).key),copiesAt:a,
scale:mr,largestCopy:e.copies.reduce((c,f)=>Math.max(c,f.bytes??0),1),flags:new Map(d.map(({box:c,kind:f})=>[c,f])),padded:new Map(e.padded.filter(({tensor:c})=>i(c)).map(c=>[c.tensor,c])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(i)),pinned:new Set(e.pins.map(c=>c.tensor)),changed:s?new Map([...s.fresh].map(c=>[c,""])):n?.tensors??new Map,flashes:!0,isStep:!!s,editedBox:s?.box??
r??0}}var gr=8;function Vt(e,t=""){let n=0;for(;n<e.length&&e[n]===t[n];)n++;let r=e.lastIndexOf("/",n-1);return n&&r>gr?`\u2026${e.slice(r)}`:e}var Kt=e=>e.split(/(?<=[/.])/).map(t=>[t,p("wbr")]);function fe(e,t){return p("code",{title:e},Kt(Vt(e,t)))}function J(e,t,n){return p("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:s=>s.key==="Enter"&&t()},Kt(Vt(e,n)))}var qt=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function V(e,...t){return p("section",{},p("h3",{},e),t)}function te(e,t,n){let r=e.length>t&&p("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[p("ul",{},e.slice(0,t).map(n)),r]}function nt(e){return p("dl",{},e.map(([t,n])=>[p("dt",{},t),p("dd",{},n)]))}var Yt=6;function xr(e,t){let n=new Set(t);return[e.filter(r=>!n.delete(r)),[...n]]}function Xt(e,t){if(e.target!==t.target)return null;let n=(d,c)=>d.orders[d.tensorOrders[c]],r=(d,c)=>n(d,c).letters||n(d,c).digits,s=[];for(let d=0;d<t.tensorOrders.length;d++)n(t,d).digits!==n(e,d).digits&&s.push(d);let[o,l]=xr(t.copies,e.copies),i=({box:d,name:c,where:f})=>`${d} ${f} ${c}`,a=(d,c,f)=>{let u=new Set(
c.map(i));return d.filter(h=>!u.has(i(h))).map(h=>({...h,change:f*h.bytes}))};return{tensors:new Map(s.map(d=>[d,`${r(e,d)} \u2192 ${r(t,d)}`])),copies:[...a(o,l,1),...a(l,o,-1)].sort((d,c)=>Math.abs(c.change)-Math.abs(d.change)),cost:ae(t).bytes-ae(e).bytes,failure:ae(t).fails&&t.notices.find(({kind:d})=>d==="error")?.text,wasFailing:ae(e).fails}}function ot({tensors:e,cost:t,failure:n,wasFailing:r}){
let s=`${e.size.toLocaleString("en")} ${e.size===1?"tensor":"tensors"}`;return`${n?`${r?"The model still fails":"This breaks the model"}: ${n} `:""}${s} changed layout; the cost ${t?`changed by ${xe(t)}`:"is the same"}.`}function Ge({scene:e,links:t,changes:n,goTo:r}){if(!n||n.tensors.size+n.copies.length===0)return null;let s=(i,a,...d)=>p("li",{class:"pin"},J(i,()=>r(a)),d),o=({box:i,change:a})=>s(
e.boxes[i].name,i,p("span",{class:a>0||n.failure?"worse":"better"},`copy ${xe(a)}`)),l=([i,a])=>s(e.tensors[i].name,t.writers[i],p("code",{},a));return V("Last change",p("p",{},ot(n)),te(n.copies,Yt,o),te([...n.tensors],Yt,l))}var br=["fill","stroke","stroke-width","stroke-dasharray","opacity"],wr=["fill","font-family","font-size","font-weight","text-anchor"],rt=30;function Te(e,t,n){let r=URL.createObjectURL(new Blob([t],{type:n}));p("a",{href:r,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(r),1e4)}function yr(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(n=>Math.round(
n*255))})`:e}function Zt(e,{width:t,height:n},r){let s=e.cloneNode(!0),o=s.querySelectorAll("*");for(let[a,d]of e.querySelectorAll("*").entries()){let c=getComputedStyle(d),f=d.matches("text, tspan")?wr:d.matches("g, title")?["opacity"]:br;for(let u of f)o[a].setAttribute(u,yr(c.getPropertyValue(u)))}for(let a of s.querySelectorAll(".fold"))a.remove();s.setAttribute("transform",`translate(${rt} 0)`);
let l={width:t+2*rt,height:n+rt},i=z("svg",l,z("rect",{...l,fill:r}),s);return new XMLSerializer().serializeToString(i).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function Jt(e){let t=n=>typeof n=="string"?`"${n.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:n??"";return`\uFEFF${e.map(n=>n.map(t).join(",")).join(`\r
`)}\r
`}var vr=2,Qt=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),kr=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(Qt);function en(e){let t=p("div",{class:"size-fields"}),n={dims:new Map,shapes:new Map},r=0;async function s(i){let a=(c,f)=>Object.fromEntries([...n[c]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,f(h)]));r++;let d=await e({action:"sizes",dims:a("dims",Qt),shapes:a("shap\
es",kr)});r--,i.setAttribute("aria-invalid",!d),d||(i.defaultValue=i.dataset.shown)}function o(i){let a=Object.entries(n).flatMap(([f,u])=>i[f].map(({name:h})=>(u.set(h,Pe({"aria-label":`Size of ${h}`},s)),p("label",{},p("code",{title:h},h),u.get(h))))),d=a.splice(vr),c=d.length>0&&p("details",{},p("summary",{},`${d.length} more`),d);I(t,a.length>0&&p("h3",{},"Input sizes"),a,c)}function l(i,a,d){
[i.placeholder,i.dataset.shown]=[d,a],!(r>0)&&(De(i,a),i.value===a&&i.removeAttribute("aria-invalid"))}return{element:t,update(i){t.firstChild||o(i);for(let{name:a,given:d,example:c}of i.dims)l(n.dims.get(a),String(d??""),c===null?"any":`any, shown at ${c}`);for(let{name:a,given:d,declared:c}of i.shapes)l(n.shapes.get(a),d?.join("\xD7")??"",c??"any rank")}}}function tn(e,{ask:t,act:n,showError:r}){let[s,o]=[p("pre",{hidden:!0}),en(n)],l=p("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await n({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function i(u){let{text:h,error:x}=await t({action:u});return x&&r(x),h}async function a(){let u=await i("save");u&&Te(`${e.model}.plan.json`,u,"application/jso\
n")}async function d(){let u=await i("python");I(s,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(s))}let c=(u,h,x)=>p("button",{title:h,onclick:x},u),f=p("div",{class:"buttons"},c("Save","Download the target, sizes and pins",a),c("Load","Open a saved plan",()=>l.click()),c("Copy as Python","Code that gives the plan shown",d),l);return{element:p("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},o.element,f,s),update(){s.hidden=!0,o.update(e.inputs)}}}var nn=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function on(e){let t=new Map;for(let n of e.filter(nn)){let r=nn(n);t.has(r)||t.set(r,{line:n.line,copies:[],bytes:0,largest:n});let s=t.get(r);s.copies.push(n),s.bytes+=n.bytes??0,n.bytes>s.largest.bytes&&(s.largest=n)}return[...t.values()].map(n=>({...n,box:n.largest.box})).sort((n,r)=>r.bytes-n.bytes)}function rn({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var Sr=30,st=new WeakMap,be={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},Me=(e,t)=>({title:e,value:t,class:"tail",cell:n=>p("bdi",{},t(n))});function We(e,t){return{title:"Bytes",value:t,cell:s=>[p("span",{},t(s)===
null?"unknown":Z(t(s))),Ue(t(s)??0)],scale:()=>e.reduce((s,o)=>Math.max(s,t(o)??0),1),class:"size",width:"124px"}}var at={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>p("bdi",{},e?.source?rn(e):"")};function $r(e){let t=({copies:r})=>[...new Set(r.map(({line:s})=>s.module).filter(Boolean))],n=r=>{let[s="",...o]=t(r);return o.length?`${s} and ${o.length} more`:s};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[We(e,r=>r.bytes),{title:"Copies",value:r=>r.copies.length,width:"64px"},at,{title:"Code",value:r=>r.line.source_text??"",class:"orders"},Me("Module",n)]}}function Tr(e,t){return{rows:e,sorted:0,columns:[{...We(e,n=>n.bytes),class:"size traffic"},Me("At",n=>n.at),Me("Tensor",n=>n.name),{title:"Kind",value:n=>n.kind,width:"104px"},...t?[at]:
[]]}}function sn(e,t,n){let r=a=>a.fusion?"fused":a.kind,s=({tensor:a})=>n.orders[n.tensorOrders[a]];if(!st.has(e.tensors)){let a=({name:d,type:c,bytes:f},u)=>({name:d,type:c,bytes:f,tensor:u,box:t.writers[u]});st.set(e.tensors,e.tensors.map(a))}let o=st.get(e.tensors),l=!!e.code,i=n.copies.reduce((a,d)=>Math.max(a,tt(d).length),10);return{Copies:{rows:n.copies,empty:"Nothing is copied.",sorted:0,
columns:[We(n.copies,a=>a.bytes),Me("At",a=>e.boxes[a.box].name),Me("Tensor",a=>a.name),{title:"From \u2192 to",value:tt,class:"orders whole",width:`${Math.min(i,Sr)*7+20}px`},{title:"Kind",value:r,cell:a=>[pe(a.kind),r(a)],class:"kind",width:"104px"},...l?[at]:[]]},...l&&{Lines:$r(on(n.copies))},...n.traffic.length>0&&{Traffic:Tr(n.traffic,l)},Tensors:{rows:o,empty:"There are no tensors.",columns:[
{...We(o,a=>a.bytes),class:"size plain"},Me("Tensor",a=>a.name),{title:"Op",value:a=>e.boxes[a.box].title},{title:"Type",value:a=>a.type,class:"orders"},{title:"Layout",value:a=>`${s(a).letters} ${s(a).digits}`.trim(),class:"orders",width:"104px"}]},Notices:{rows:n.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:a})=>be[a][0],
width:"140px"},{title:"What",value:({text:a})=>a}]}}}function Ve(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function q(e,t={}){return e.map(n=>typeof n=="string"?n:Mr(n,t))}function Mr(e,{goTo:t,showPlan:n,beside:r}){switch(e.type){case"name":{let{text:s,box:o}=e;return t&&o!==null?J(s,()=>t(o),r):fe(s,r)}case"code":return p("code",{},e.text);case"strong":return p("b",{class:e.tone},e.text);case"link":return n?p("but\
ton",{onclick:()=>n(e.plan)},e.text):""}}function re(e,t={}){switch(e.type){case"paragraph":return p("p",{class:e.role},q(e.text,t));case"facts":return lt(e.facts,t);case"table":return Cr(e,t);case"code":return it(e.code);case"recommendation":return Er(e,t);case"timeline":return p("div");case"card":{let n=[p("b",{},q(e.figure,t))," ",q(e.title,t)];return p("div",{class:"card"},n,lt(e.facts,t),e.code&&
it(e.code))}case"section":{let n=e.blocks.map(o=>re(o,t)),[r,s]=e.isFolded?["details","summary"]:["section","h3"];return p(r,{},p(s,{},q(e.title,t)),n)}}}function Er({figure:e,tone:t,cause:n,step:r,code:s,button:o,more:l},i){let{act:a,editable:d}=i,c=o&&a&&d?p("button",{class:"apply",onclick:()=>a(o.request)},o.label):s&&it(s),f=[p("p",{class:"cause"},q(n,i)),p("p",{class:"step"},q(r,i)),c,l.length>
0&&p("details",{},p("summary",{},"Details"),lt(l,i))],u=p("b",{class:`figure ${t}`},q(e,i));return p("article",{class:"recommendation"},u,p("div",{},f))}function it(e){let t=p("pre",{class:"to-copy"},e);return p("div",{class:"copyable"},t,Or(t))}function Or(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),n.textContent="Copied"}catch{getSelection()?.selectAllChildren(
e),n.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let n=p("button",{class:"copy-code",onclick:t,onblur:()=>n.textContent="Copy"},"Copy");return n}function lt(e,t){let n=e.map(([r,s])=>[p("dt",{"data-label":r},r),p("dd",{"data-label":r},q(s,t))]);return p("dl",{},n)}function Cr({columns:e,rows:t,leftOut:n},r){let s=e.map(a=>p("th",{},a)),l=t.map(a=>a.map(d=>p("td",{},q(d,r)))).map(a=>p("tr",{},a)),i=n>0&&p("p",{class:"muted"},`and ${n.toLocaleString("en")} more`);return p("div",{},p("table",{},p("thead",{},p("tr",{},s)),p("tbody",{},l)),i)}function Q(e){if(e<9995e-7)return`${$e(e*1e6,0)} \xB5s`;let t=e*1e3;return e<.9995?`${$e(t,t<9.995?2:t<99.95?1:0)} ms`:`${$e(e,e<9.995?2:1).replace(/\B(?=(\d{3})+\.)/g,",")} s`}var me=e=>`${$e(100*e,e<.095?1:0)}%`,Ne=e=>e.reduce((t,n)=>t+(n.seconds??0),0),Ke=e=>e.filter(t=>t.seconds).toSorted((t,n)=>n.seconds-t.seconds);var an=4,ct=(e,t)=>[p("b",{},Q(e)),` (${me(e/t)})`];function ln({state:e,goTo:t}){let{nodes:n=[],total:r}=e.time?.measured??{},s=({name:l,box:i,kernel:a,seconds:d})=>p("li",{},ct(d,r),` ${a} `,i===null?l:J(l,()=>t(i))),o=Ke(n).slice(0,an);return o.length>0&&V("Slowest nodes",te(o,an,s))}function Lr(e,t,{scene:n,goTo:r,beside:s}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return[
"Fused into the kernel of ",e.host===null?"another node":J(n.boxes[e.host].name,()=>r(e.host),s),"."];let o=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDNN made ${o} inside it, in ${Q(e.reorderSeconds)}.`;return[ct(e.seconds,t),` in ${e.kernel}.`,l]}function Ar({seconds:e,size:t,change:n,isPredicted:r,card:s},o,l){if(e===null)return p("p",{},`The plan's copy of ${t}\
 was not made.`);let i=r?`the copy of ${t}, ${n}.`:`a copy of ${t} that the plan does not have.`;return[p("p",{},ct(e,o),` for ${i}`),s&&re(s,l)]}function cn(e,t){let{nodes:n,copies:r,total:s}=t.state.time?.measured??{};if(!s)return null;let[o,l]=[n.find(a=>a.box===e),r.filter(a=>a.box===e)],i=t.scene.boxes[e].kind==="node";return(i||l.length>0)&&p("section",{class:"node-time"},p("h3",{},"Time, me\
asured"),i&&p("p",{},Lr(o,s,t)),l.map(a=>Ar(a,s,t)))}function dn({state:e,ask:t,act:n}){async function r(){let{blocks:o}=await t({action:"delegates"});o&&(I(s,o.map(l=>re(l))),o[0].rows.forEach(([[l]],i)=>{let a=s.querySelector("tbody").rows[i].cells[0];I(a,J(l,()=>n({action:"target",name:l})))}))}let s=p("div",{class:"delegates"},p("button",{onclick:r},"Compare delegates"));return e.hasDelegates&&V("Across the delegates of ExecuTorch",s)}var Nr=30;function zr(e,{links:t,editable:n,act:r,goTo:s}){let o=e.box??t.writers[e.tensor],l=()=>r({action:"pin",key:e.key,layout:null});return p("li",{class:"pin"},o===void 0?fe(e.text):J(e.text,()=>s(o)),n&&p("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function pn(e){let{state:t,editable:n}=e;if(!n&&!t.pins.length)return null;let r=te(t.pins,Nr,o=>zr(
o,e)),s=p("p",{class:"muted"},"None yet. Click a node and choose a layout.");return V("Pins",t.pins.length?r:s)}var Rr=4,un=8;function _r(e,{state:t,goTo:n}){let r=t.notices.filter(o=>o.kind===e),s=({box:o,text:l})=>{let i=o!==null&&p("button",{class:"link",onclick:()=>n(o)},"show");return p("li",{class:`notice ${e}`},l," ",i)};return r.length>0&&V(qt(be[e][1]),te(r,Rr,s))}function fn(e){let{scene:t,state:n,editable:r}=e,s=o=>p("li",{},q(o,e));return[pn(e),Ge(e),ln(e),n.changes.length>0&&V("This strategy se\
ts",te(n.changes,un,s)),n.removals.length>0&&V("This strategy removes",te(n.removals,un,s)),Object.keys(be).map(o=>o!=="error"&&_r(o,e)),dn(e),V("Model",p("p",{},`${t.about}.`),n.remarks.map(o=>re(o,e))),n.targetAbout&&V(`Target ${n.target}`,p("p",{},n.targetAbout)),V("Try",p("p",{},`Click a ${t.code?"line or a ":""}node to read why it has its layout${r?", and to change it":""}.`),p("p",{class:"mu\
ted"},"Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var ne=e=>e.reduce((t,n)=>t*n,1),ee=e=>!!(e.tiles||e.blocks);function ie({shape:e,order:t,strides:n,tiles:r=[],blocks:s=[]}){let o=t.map(a=>({axis:a,step:1,extent:e[a],stride:n?.[a]}));if(n)return o;function l(a,d){let{axis:c,step:f,extent:u}=o[a];return o[a]={axis:c,step:f*d,extent:Math.ceil(u/d)},{axis:c,step:f,extent:d}}for(let a of r){for(;o.length<a.length;)o.unshift({axis:null,step:1,extent:1});
let d=o.length-a.length;o.push(...a.map((c,f)=>l(d+f,c)))}for(let[a,d]of s.toReversed())o.splice(t.length,0,l(t.indexOf(a),d));let i=1;for(let a of o.toReversed())[a.stride,i]=[i,i*Math.max(a.extent,1)];return o}var dt=({axis:e,step:t,extent:n},r)=>e===null?0:Math.floor(r[e]/t)%n;function Ee(e,t,n){return t.reduce((r,s)=>r+dt(s,n)*s.stride,e.offset??0)}function ce(e){if(!e.strides)return ne(ie(e).
map(({extent:n})=>n));let t=e.shape.reduce((n,r,s)=>n+Math.max(e.strides[s]*(r-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*ze(e){for(let t=0;t<ne(e);t++)yield e.map((n,r)=>Math.floor(t/ne(e.slice(r+1)))%n)}function Br(e,t){let n=t>3?4:2,r=e.tiles?.map(i=>i.map((a,d)=>Math.min(a,d===i.length-1?4:n))),s=e.blocks?.map(([i,a])=>[i,Math.min(a,4)]),o=(i,a)=>Math.max(...ie(i).filter(d=>d.
axis===a).map(({step:d})=>d)),l=e.shape.map((i,a)=>{let[d,c]=[o(e,a),o({...e,tiles:r,blocks:s},a)];if(d===1)return Math.min(i,t);let f=Math.max(Math.ceil(i%d*c/d),Math.min(i%d,2)),u=i%d&&Math.min(f,c-1);return Math.min(Math.floor(i/d),u||t<3?1:2)*c+u});return{...e,shape:l,tiles:r,blocks:s}}function Ir(e,t){let n=t.map(()=>0),[r,s,o]=[0,1,1],l=e.order.filter(a=>e.strides[a]!==0&&e.shape[a]>1).toReversed(),
i=(e.offset??0)+e.shape.reduce((a,d,c)=>a+Math.min(e.strides[c]*(d-1),0),0);for(let a of[...l,null]){let d=a===null?Math.max(ce(e),o):Math.abs(e.strides[a]),c=i%d,f=[c>0,d-c>o].map(u=>u?Math.ceil(s/2):0);if([r,s,i]=[r+f[0],s+f[0]+f[1],i-c],a===null)break;n[a]=s*Math.sign(e.strides[a]),r-=Math.min(n[a]*(t[a]-1),0),[s,o]=[s*t[a],d*e.shape[a]]}return{...e,shape:t,strides:n,offset:r,extent:s}}function qe(e){
let t=n=>ne(n.shape)<=144&&ce(n)<=288;if(ne(e.shape)<=144&&ce(e)<=1e4)return e;for(let n of[4,3,2]){let r=e.shape.map(o=>Math.min(o,n)),s=ee(e)?Br(e,n):e.strides?Ir(e,r):{...e,shape:r};if(t(s))return s}return null}var pt=64,ut=32,Re=e=>Math.floor(8*pt/(e.bits??ut));function ft(e,t,n){let r=ie(e),s=i=>t==="rows"?i:i.toReversed(),o=new Set,l=0;return[...ze(s(e.shape))].map(s).map(i=>{let a=Ee(e,r,i),d=Math.floor(a/Re(e)),c=!o.delete(d);o.add(d);let[f]=o.size>n?o:[];return f!==void 0&&o.delete(f),l+=Number(c),{index:i,address:a,line:d,isMiss:c,evicted:f,held:[...o],loads:l}})}var Pr=/^[+-]?\d+$/,mn=4096,hn=(e,t,n)=>e?.with(t,e[n]).with(n,e[t]);function mt(e){let t=ie(e);return e.shape.map((n,r)=>t.find(s=>s.axis===r).stride)}var gn=(e,t)=>({...e,order:hn(e.order,t-1,t)});function xn(e,t){let[n,r,s]=[e.shape,e.names,e.strides].map(l=>hn(l,t-1,t)),o=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:n,names:r,strides:s,order:o}}var bn=({shape:e,order:t,names:n,bits:r})=>({
shape:e,order:t,names:n,bits:r}),Oe=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function ht(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function gt(e){if(ee(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))
return{refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(r=>e.shape[r]>1);return e.shape.length>2&&e.shape.at(-1)>1?{example:"..., 1::2"}:{example:e.shape.map((r,s)=>s===t.at(-1)?"::2":s===t[0]?"1:":":").join(", ")||"..."}}function wn(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:n}=ht(e);if(n)throw new RangeError(n);let s=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(
/\)\s*\(/).map(o=>o.split(/[,x×]/).map(Number));if(!s.flat().every(o=>Number.isInteger(o)&&o>0&&o<=mn))throw new RangeError(`A tile is a list of sizes from 1 to ${mn}, such as 2,4.`);return{...e,tiles:s}}function Dr(e,t,n){let r=e.split(":").map(u=>u.trim());if(!e||r.length>3||r.some(u=>u&&!Pr.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as \
in NumPy.`);let[s,o,l=1]=r.map(u=>u?Number(u):void 0);if(r.length===1){if(s<-t||s>=t)throw new RangeError(`Axis ${n} has size ${t}, so it has no ${s}.`);return{start:s<0?s+t:s}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[i,a]=l>0?[0,t]:[-1,t-1],d=u=>Math.min(Math.max(u<0?u+t:u,i),a),c=s===void 0?l>0?i:a:d(s),f=o===void 0?l>0?a:i:d(o);return{start:c,step:l,count:Math.max(Math.ceil(
(f-c)/l),0)}}function yn(e,t){let n=t.replace(/^\s*\w*\[|\]\s*$/g,"").replace(/,\s*$/,"");if(!n.trim())return e;if(ee(e))throw new RangeError(gt(e).refusal);let r=n.split(",").map(c=>c.trim()),s=r.includes("...")?r.indexOf("..."):r.length,o=e.shape.length-r.length+(s<r.length?1:0);if(o<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=r.toSpliced(s,1,...Array(
o).fill(":")),[i,a]=[l.map((c,f)=>Dr(c,e.shape[f],f)),mt(e)],d=[...i.keys()].filter(c=>i[c].count!==void 0);return{bits:e.bits,names:e.names&&d.map(c=>e.names[c]),shape:d.map(c=>i[c].count),strides:d.map(c=>a[c]*i[c].step),order:e.order.filter(c=>d.includes(c)).map(c=>d.indexOf(c)),offset:i.reduce((c,{start:f},u)=>c+f*a[u],e.offset??0),extent:ce(e)}}var de=(e,t)=>e.names?.[t]||`axis ${t}`,Ye=e=>`(${e.join(", ")})`,he=e=>e.toLocaleString("en");function vn(e){let{order:t,tiles:n,blocks:r}=e,s=d=>e.names?.every(Boolean)?e.names[d]:String.fromCharCode(97+d),o=d=>r.some(([c])=>c===d),l=r&&[...t.map(d=>o(d)?s(d).toUpperCase():s(d).toLowerCase()),...r.map(([d,c])=>`${c}${s(d).toLowerCase()}`)],i=ee(e)?null:mt(e),a=t.length>0&&e.names?.every(Boolean);
return[["shape",Ye(e.shape)],["dim order",Ye(t)],["strides",i?`${Ye(i)} in elements`:"none can describe it"],i&&e.bits%8===0&&["in bytes",Ye(i.map(d=>d*e.bits/8))],e.offset>0&&["offset",e.offset],(a||l)&&["letters",(l??t.map(s)).join("")],!e.strides&&!r&&["XLA",`{${t.toReversed()}${n?`:T${Oe(e)}`:""}}`]].filter(Boolean)}function kn(e){let[t,n]=[ne(e.shape),ce(e)],r=e.order.filter(l=>e.shape[l]===1),
s=ne(r.map((l,i)=>e.shape.length-i)),o=e.strides?.some((l,i)=>l===0&&e.shape[i]>1);return[ee(e)&&n>t&&`Padding fills ${he(n-t)} of its ${he(n)} cells.`,e.strides&&!o&&t>0&&n>t&&`It is a view of ${he(t)} of ${he(n)} cells. The hollow ones are not its own.`,o&&"A stride of 0 puts several elements in one cell.",!ee(e)&&t>0&&s>1&&`${r.map(l=>de(e,l)).join(" and ")} ${r.length>1?"have":"has"} size 1, s\
o ${s} dim orders describe these same bytes.`].filter(Boolean)}function Sn(e,t){let n=ee(e)?ie(e):ie(e).toSorted((l,i)=>l.axis-i.axis),r=n.filter(({extent:l})=>l>1||!ee(e)).map(l=>`${dt(l,t)}\xD7${l.stride}`),s=Ee(e,n,t),o=e.bits?`, byte ${Math.floor(s*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...r].join(" + ")||0} = ${s}${o}`}var Fr=3;function jr(e,t){let n=Math.ceil(e/t);return[...n>Fr?[t,null]:Array(n-1).fill(t),e-(n-1)*t]}function Ur(e,t,n,r){let[s,o]=[0,1].map(u=>Math.ceil(n[u]/r[u])),i=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(u=>de(e,u)).join(" by ")})`,a=`${e.shape.length>2?"Each":"The"} ${n.join("\xD7")} matrix${i}`,d=`${he(s*o)} ${s*o===1?"tile":"tiles"} of ${r.join("\xD7")}`,c=s*o>1?`:\
 ${he(s)} down and ${he(o)} across`:"",f=n.some((u,h)=>u%r[h]>0);return`${a} takes ${d}${c}.${f?" What is hatched is padding.":""}`}function $n(e){let[t]=e.tiles;if(t.length>2)return null;let n=[-2,-1].map(d=>e.order.at(d)),[r,s]=[n.map(d=>e.shape[d]??1),[t.at(-2)??1,t.at(-1)]],[o,l]=[0,1].map(d=>jr(r[d],s[d]));function i(d,c){if(d===null||c===null)return p("span",{class:"more"},d===null?"\u22EE":
"\u22EF");let f=p("span",{class:"fill"});return[f.style.height,f.style.width]=[`${100*d/s[0]}%`,`${100*c/s[1]}%`],p("span",{class:"tile"},f,p("b",{},`${d}\xD7${c}`))}let a=p("div",{class:"tiles"},o.map(d=>l.map(c=>i(d,c))));return a.style.setProperty("--columns",l.length),[p("h4",{},Ur(e,n,r,s)),a]}var Hr=8,Gr="Point at an element or a cell.",Wr=24;function Vr({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(r=>e[r]>1)??0}function Kr(e,t,n,r){let s=p("span",{class:`cell order-${(e[n]??0)%Hr}`},r),o=e.reduce((l,i,a)=>a===n?l:l*t.shape[a]+i,0);return s.style.setProperty("--tint",`${14+46*o*(t.shape[n]??1)/ne(t.shape)}%`),s}function qr(e,t){let[n,r]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...ze(e.shape.slice(0,-2))].map((s,o)=>{let l=p("div",{class:"grid"},t.slice(o*n*r,(o+1)*n*r));l.style.setProperty("--columns",r);let i=s.map((a,d)=>e.shape[d]>1&&`${de(e,d)}=${a}`);return p("figure",{},p("figcaption",{},i.filter(Boolean).join(" ")),l)})}function Yr(e,t){let n=ee(e)?"pad":"gap",r=o=>o>Wr?p("span",{class:`cell ${n} run`},p("b",{},`${o.toLocaleString(
"en")} cells`)):Array.from({length:o},()=>p("span",{class:`cell ${n}`})),s=[...t.keys(),ce(e)].sort((o,l)=>o-l);return s.map((o,l)=>[r(o-(s[l-1]??-1)-1),t.get(o)?.[0]])}function Xr(e,t,n){let[r,s]=[ee(e)?"pad":"gap",ce(e)],o=new Set([...t.keys()].sort((i,a)=>i-a).map(i=>Math.floor(i/n))),l=i=>{let d=Array.from({length:Math.min(n,s-i*n)},(c,f)=>i*n+f).map(c=>t.get(c)?.[0]??p("span",{class:`cell ${r}`}));
return p("figure",{class:"cache-line"},p("figcaption",{},`line ${i}`),p("div",{},d))};return new Map([...o].map(i=>[i,l(i)]))}function Zr(e,t,n,r){let s=e.at(-1);for(let o of[...n.values()].flat())o.classList.remove("hit","miss","now");for(let o of e)for(let l of[t.get(String(o.index)),n.get(o.address)[0]])l.classList.add(o.isMiss?"miss":"hit"),l.classList.toggle("now",o===s);for(let[o,l]of r)l.classList.
toggle("held",!!s?.held.includes(o))}function Jr(e,t,n){let[r,s]=[ie(t),Vr(t)],o=p("code",{class:"arithmetic"},Gr),l=t!==e&&ee(e),i=t===e||l,a=new Map,d=[],c=new Map;for(let x of ze(t.shape)){let y=Ee(t,r,x),[m,g]=[0,1].map(()=>Kr(x,t,s,i?y:""));a.set(y,[...a.get(y)??[g],m]);for(let w of[m,g])w.addEventListener("pointerenter",()=>{for(let M of d)M.classList.remove("lit");d=a.get(y);for(let M of d)
M.classList.add("lit");o.textContent=(l?"In the miniature, ":"")+Sn(l?t:e,x)});c.set(String(x),m)}let f=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,l&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,i&&`, each with its offset${l?" there":""}`,n?"; red was a miss, and green a hit":t.shape.length>1&&`; a colour for each ${de(t,s)}`],u=n&&Xr(t,a,n);return{content:[p("h4",{},f),
p("div",{class:u?"planes walked":"planes"},qr(t,[...c.values()])),p("h4",{},u?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),p("div",{class:u?"cache-lines walked":"strip"},u?[...u.values()]:Yr(t,a)),o],mark:x=>Zr(x,c,a,u)}}function Tn(e,t){if(ne(e.shape)===0)return{content:p("p",{},"It has no elements.")};let n=qe(e),{content:r,mark:s}=n?Jr(e,n,t):{content:p("\
p",{},"It has too many axes to draw its elements.")};return{content:[e.tiles&&$n(e),r],mark:s}}var Qr=160,es=999,Mn=["rows","columns"],xt=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function ts(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function bt(e,t){let n=[],r,s,o=(b,S)=>p("button",{onclick:S},
b),l=Mn.map(b=>o(`By ${b}`,()=>C({way:b}))),i=o("Step",()=>w(e.done+1)),a=o("Play",()=>s===void 0?M():w(e.done)),d=o("Finish",()=>w(n.length)),f=p("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>w(f.valueAsNumber)}),u=p("input",{type:"number",min:1,max:es,required:!0,oninput:D}),[h,x,y]=[p("p",{class:"count"}),p("p"),p("p",{class:"muted"})],m=p("div",{class:"walk"},p("div",{class:"\
buttons"},l,p("label",{},"Lines in the cache",u)),p("div",{class:"buttons"},i,a,d,f),p("div",{"aria-live":"polite"},h,x),y);function g(){let b=n[e.done-1];for(let[T,B]of Mn.entries())l[T].setAttribute("aria-pressed",String(B===e.way));[f.max,f.value]=[n.length,e.done],a.textContent=s===void 0?"Play":"Pause";let S=p("b",{},`${xt(b?.loads??0,"line")} loaded`);I(h,S,` for ${e.done} of ${xt(n.length,"\
element")}`),x.textContent=ts(b),r.mark(n.slice(0,e.done))}function w(b){clearInterval(s),[s,e.done]=[void 0,Math.min(b,n.length)],g(),t()}function M(){e.done===n.length&&(e.done=0),s=setInterval(()=>{e.done++,e.done<n.length&&m.isConnected?g():w(e.done)},Qr),g()}function C(b){Object.assign(e,b),n=ft(r.spec,e.way,e.capacity),w(b.way?0:e.done)}function D(){u.validity.valid&&C({capacity:u.valueAsNumber})}
function k(b,S){r={spec:b,mark:S},n=ft(b,e.way,e.capacity),e.done=Math.min(e.done,n.length);let T=b.bits?"":`, if each has ${ut/8} bytes`;y.textContent=`Modelled, not measured. A line has ${pt} bytes: ${xt(Re(b),"element")}${T}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,g()}return u.value=e.capacity,{element:m,follow:k}}var ns="Axes in memory, outermost first. \u21C4 stores two the other way round.",os="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",rs="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",ss=4;function as(e,t){let n=e.strides?[...e.shape.keys()]:e.order,r=s=>{let o=`Swap ${de(e,n[s-1])} and ${de(e,n[s])}`;return p(
"button",{class:"swap",title:o,"aria-label":o,onclick:()=>t(e.strides?xn(e,s):gn(e,s),s)},"\u21C4")};return n.map((s,o)=>[o>0&&r(o),p("span",{class:"axis"},p("b",{},de(e,s)),`: ${e.shape[s]}`)])}function En(e,{example:t,refusal:n}){e.placeholder=t??"not here",e.title=n??"",e.disabled=t===void 0&&!e.value}function wt(e,t,n){let r=n?.state??{},[s,o,l]=[p("div",{class:"picture"}),p("h4"),p("div",{class:"\
axes"})],[i,a,d]=[p("div"),p("div",{class:"buttons"}),p("div")],c=p("p",{class:"worse",role:"status"}),[f,u]=[0,1].map(()=>p("input",{spellcheck:"false",oninput:w})),h=p("div",{class:"fields"},p("label",{},"Slice",f),p("label",{},"Tile",u)),x=p("button",{onclick:M},"Cache lines"),[y,m]=[r.whole??e,r.shown??e],g=r.walk&&bt(r.walk,n.onChange);function w(){b(),Object.assign(r,{whole:y===e?null:y,shown:m,
slice:f.value,tile:u.value}),n?.onChange()}function M(){r.walk=r.walk?null:{way:"rows",capacity:ss,done:0},g=r.walk&&bt(r.walk,n.onChange),w(),x.focus({preventScroll:!0})}function C(T,B){y=T,w(),l.querySelectorAll(".swap")[B-1].focus({preventScroll:!0})}function D(T,B){return p("button",{onclick:()=>{[y,f.value,u.value]=[B,"",Oe(B)],w(),(f.disabled?u:f).focus({preventScroll:!0})}},T)}function k(){
let T=ne(m.shape)>0&&qe(m)===m,{content:B,mark:E}=Tn(m,g&&T?Re(m):void 0);I(s,B),x.setAttribute("aria-pressed",String(!!g)),I(d,g&&(T?g.element:p("p",{class:"muted"},rs))),g&&T&&g.follow(m,E)}function b(){let T=y;try{T=wn(y,u.value),m=yn(T,f.value),c.textContent=""}catch(R){if(!(R instanceof RangeError))throw R;c.textContent=R.message}En(f,gt(T)),En(u,ht(m));let B=!f.value&&u.value===Oe(e),E=!y.strides&&
String(y.order)!==String(e.order),F=t&&B&&E&&y.shape===e.shape;o.textContent=y.strides?os:ns,o.hidden=y.shape.length<2,k(),I(l,as(y,C)),I(a,n&&x,F&&p("button",{onclick:()=>t(y.order)},"Pin this order"),m.strides&&D("Copy it",bn(m)),(y!==e||!B)&&D("Start again",e)),I(i,p("dl",{},vn(m).map(([R,j])=>[p("dt",{},R),p("dd",{},j)])),kn(m).map(R=>p("p",{class:"muted"},R)))}[f.value,u.value]=[r.slice??"",r.
tile??Oe(e)],b();let S=p("div",{class:"words"},d,o,l,h,c,a,i);return p("div",{class:"memory"},s,S)}function On({text:e,isFaster:t,isSlower:n,error:r}){return(r||e)&&p("span",{class:r||n?"worse":t?"better":"muted"},r??e)}async function is(e,t,n){for(let{order:r,predicted:s}of t){if(await new Promise(o=>setTimeout(o)),!s.isConnected)return;I(s,On(await n({action:"predict",key:e,layout:r})))}}function ls(e,{label:t,order:n},r,s){let[o,l]=[p("span",{class:"predicted"},s&&"\u2026"),p("div",{class:"b\
enchmarked"})];async function i(){d.disabled=!0;let c=On(await r({action:"benchmark",key:e,layout:n}));d.disabled=!1,c&&I(l,c)}let a=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,d=p("button",{title:a,"aria-label":`Measure ${t}`,onclick:i},"Measure");return{order:n,predicted:o,element:p("li",{},p("code",{},t),o,d,l)}}function Cn({key:e,offers:t},{state:n,ask:r,request:s}){
let{canBenchmark:o,isTimed:l,predicts:i}=n.time??{};if(!o||!l)return null;let a=t.filter(d=>!d.present).map(d=>ls(e,d,r,i));return i&&is(e,a,s),p("ul",{class:"offer-times","aria-label":"The change in time"},a.map(d=>d.element))}async function cs(e,t,n){for(let[{order:r,present:s},o]of t){if(await new Promise(c=>setTimeout(c)),!o.isConnected)return;let{change:l,fails:i,error:a}=await n(e,r);if(s&&!a&&!l)continue;let d=a||i||l>0?"worse":l<0?"better":"";if(a&&(o.title=a),a||l!==void 0){let c=a?"refused":i?"fails":xe(l);o.lastChild.replaceWith(p("small",{class:d},s?`now, ${c}`:c))}}}function Ln(e,{act:t,price:n}){let r=a=>t(
{action:"pin",key:e.key,layout:a}),s=p("input",{placeholder:"other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(a){a.key!=="Enter"||!s.value.trim()||(s.defaultValue=s.value,await r(s.value)||(s.defaultValue=""))}}),o=e.offers.map(a=>{let d={"aria-pressed":String(a.present),title:`Pin to ${a.label}`,"aria-label":a.label,
"data-once":!0},c=p("small",{},a.present?"now":"\u2026");return[a,p("button",{...d,onclick:()=>r(a.order)},a.label,c)]}),[l,i]=[!1,!0].map(a=>o.filter(([d])=>d.present===a));return cs(e.key,e.pinned?l:[...l,...i],n),p("div",{class:"picker",role:"group","aria-label":"Layout"},o.map(([,a])=>a),s,e.pinned&&p("button",{class:"unpin","data-once":!0,onclick:()=>r(null)},"Unpin"))}var ds=8,ps={copies:[],results:[],operands:[]},us=["axes","dim order","strides"];function fs(e,t){let[n,r]=[p("dt",{},"fix"),p("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:s,text:o,action:l,code:i}=r.isConnected?await t.request({action:"fix",copy:e}):{};if(!o)return;let a=l&&p("button",{class:"apply",onclick:()=>t.act(l)},"Apply");n.textContent=r.dataset.label=s,I(r,q(
o,t)," ",a,i&&re({type:"code",code:i}))}),[n,r]}function ms({copy:e,card:t},n){let r=re(t,n);return r.prepend(pe(n.state.copies[e].kind)),n.editable&&r.querySelector("dl").append(...fs(e,n)),r}var An=(e,t)=>p("div",{},Ln(e,t),Cn(e,t));function hs({tensor:e,picker:t,reasons:n,facts:r,memory:s},o,l){let{scene:i,paint:a,changes:d,act:c,beside:f}=l,u=a.orderOf(e),h=p("span",{class:`chip ${a.classOf(e)}`},
u.letters||u.digits),x=t&&(m=>c({action:"pin",key:t.key,layout:m})),y=r.filter(([m])=>!s||!o||!us.includes(m));return p("section",{class:"result"},p("h3",{},"Layout of ",fe(i.tensors[e].name,f),u.digits&&h),t&&An(t,l),n.map(m=>p("p",{class:"reason"},q(m,l))),nt([...y,...d?.tensors.has(e)?[["changed",d.tensors.get(e)]]:[]]),s&&(o?wt(s,x):Nn("In memory",()=>wt(s,x))))}function Nn(e,t,n=!1){let s=p("\
details",{open:n,ontoggle:()=>s.open&&s.children.length===1&&s.append(t())},p("summary",{},e));return s}function gs(e,t,n){let{scene:r,links:s,goTo:o,beside:l}=n,i=t.operands.find(({slot:h})=>h===e.slot),a=r.tensors[e.tensor],d=a?J(a.name,()=>o(s.writers[e.tensor]),l):fe(e.name,l),c=p("span",{class:"muted"},a?.type??e.type,i&&`, read as ${i.order}`),f=typeof i?.picker?.key=="string"?"Pin this weig\
ht":"Pin this use",u=i?.picker&&Nn(f,()=>An(i.picker,n),i.picker.pinned);return p("li",{value:e.slot},d," ",c,u)}function xs(e,{navigation:t}){let n=o=>{let l=()=>{t.trace(o);for(let[i,a]of r)a.setAttribute("aria-pressed",t.traced()===i)};return[o,p("button",{"aria-pressed":String(t.traced()===o),onclick:l},`Trace ${o}`)]},r=["producers","consumers"].map(n),s=t.around(e).map((o,l)=>[l>0&&" \u203A ",
p("button",{class:"link",title:`Fold ${o.title}`,onclick:()=>t.fold(o)},o.label)]);return[s.length>0&&p("p",{class:"crumbs"},p("span",{class:"muted"},"Fold "),s),p("div",{class:"buttons"},r.map(([,o])=>o))]}function zn(e,{operands:t,facts:n},r,s){let{scene:o,state:l,links:i,navigation:a,goTo:d}=s,[c,f]=[o.boxes[e],r??ps],u={...s,beside:c.name},h=l.notices.filter(m=>m.box===e),x=[...new Set(i.consumers(
e))],y=m=>p("li",{},J(o.boxes[m].name,()=>d(m),c.name),` ${o.boxes[m].title}`);return[p("div",{class:"panel-head"},p("div",{},p("h2",{},c.title),fe(c.name)),p("button",{class:"close","aria-label":"Close",onclick:()=>a.select(null)},"\xD7")),h.map(({kind:m,text:g})=>p("p",{class:`notice ${m}`},g)),!r&&p("p",{class:"muted"},"To stay small, this report leaves out this node's reasons. The explorer in \
a notebook has them."),cn(e,u),f.copies.map(m=>ms(m,u)),f.results.map((m,g)=>hs(m,g===0,u)),t.length>0&&V("Operands",p("ol",{start:0},t.map(m=>gs(m,f,u)))),x.length>0&&V("Read by",te(x,ds,y)),xs(e,u),Ge(u),n.length>0&&V("From the file",nt(n))]}function Rn(){let e=new Map(ORDER_SLOTS.first.map((o,l)=>[o,l])),[t,n]=[[],[]];function r(o){let i=[...Array(ORDER_SLOTS.count).keys()].find(c=>![...e.values()].includes(c));if(i!==void 0)return i;let a=[...e.keys()].find(c=>!o.has(c)),d=e.get(a);return e.delete(a),d}function s(o){return o?o===ORDER_SLOTS.plain?"order-plain":e.has(o)?`order-${e.get(o)}`:"order-other":"order-none"}return{classOf:s,
entries:()=>t,inUse:()=>n,update(o){let[l,i]=[new Uint32Array(o.orders.length),new Map];for(let a=0;a<o.tensorOrders.length;a++)l[o.tensorOrders[a]]++;o.orders.forEach(({key:a},d)=>{a&&l[d]&&i.set(a,(i.get(a)??0)+l[d])}),n=o.orders.filter((a,d)=>l[d]),t=[...i].map(([a,d])=>({key:a,count:d})).sort((a,d)=>d.count-a.count);for(let{key:a}of t){let d=a===ORDER_SLOTS.plain||e.has(a)?void 0:r(i);d!==void 0&&
e.set(a,d)}}}}var _n=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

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
`;var Bn=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: clip; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer:fullscreen { border: 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { position: relative; flex: 1; min-width: 0; }
.source, .drawn { position: absolute; inset: 0; }
.drawn { display: flex; flex-direction: column; }
/* The drawing keeps its size behind the code, so that it can follow the selection. */
[data-view="Code"] .drawn { visibility: hidden; }
[data-view="Drawing"] .source, [data-panel="false"] aside { display: none; }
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

header { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 12px; padding: 7px 8px 7px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 140px; font-size: 11.5px; line-height: 1.3; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; flex-wrap: wrap; gap: 6px; }
.total { display: grid; gap: 1px; min-width: clamp(104px, 12cqw, 168px); padding: 4px 8px 6px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { font-weight: 600; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 6px; }
.full-screen { align-self: flex-start; margin-left: -6px; padding: 5px; border-color: transparent; color: var(--muted); }
.full-screen span {
  display: block; width: 13px; height: 13px; border: 1.5px solid;
  mask: conic-gradient(at 5px 5px, #0000 75%, #000 0) 0 0 / 8px 8px;
}
:fullscreen .full-screen { color: var(--accent); }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { max-height: 3em; overflow: auto; font-size: 12px; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; z-index: 2; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 7px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -7px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.views { display: flex; margin: -5px 6px -6px -4px; align-self: stretch; }
.views button { padding: 7px 9px 6px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; background: none; color: var(--muted); font-weight: 600; }
.views button[aria-selected="true"] { border-color: var(--accent); color: var(--ink); }
.search { position: relative; flex: 1; min-width: 110px; max-width: 320px; margin-right: auto; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 8px; z-index: 3; grid-template-columns: repeat(3, auto 1fr); gap: 3px 10px; max-width: calc(100% - 16px); max-height: calc(100% - 16px); margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dt { text-align: right; white-space: nowrap; }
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
.traffic .size-bar { background: var(--padding); }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 1100px) {
  .about { display: none; }
}

@container (max-width: 800px) {
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; }
  .settings { display: flex; flex-wrap: wrap; gap: 4px 8px; }
  .help { grid-template-columns: repeat(2, auto 1fr); }
}
`;var In=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  :host(#explorer) main { overflow: visible; }
  .stage, [data-view="Drawing"] .drawn { display: contents; }
  main > *, .drawn > *, .source { flex: none; }
  .source { position: static; overflow: visible; }
  [data-view="Code"] .drawn { display: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  [data-view="Code"] aside { position: sticky; bottom: 0; z-index: 2; max-height: 45svh; background: var(--paper); box-shadow: 0 -2px 10px var(--shadow); }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-wrap: wrap; gap: 0 6px; }
  .help { grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, nav, .full-screen, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper .code-line { position: static; break-inside: avoid; }
  .paper :is(.heading, .function) { break-after: avoid; }
  .paper .line-strip { display: none; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var Pn=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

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
`;var Dn=`/* The memory view */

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
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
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
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { color: var(--ink); font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var Fn=`/* The findings: above the code, or at the top of the side panel */

.findings { container: findings / inline-size; font-size: 12.5px; overflow-wrap: anywhere; }
.findings:empty { display: none; }
.source .findings { padding: 8px 14px 6px; }
.findings p { margin: 4px 0; }
.findings .lead { margin: 0 0 6px; font-size: 13.5px; }
.findings > details > summary { margin-top: 2px; color: var(--accent); font-size: 12px; }
.findings details :is(section, details) { margin-top: 8px; }
.findings table { table-layout: auto; }
.findings :is(th, td) { position: static; padding-left: 0; background: none; white-space: normal; }

.recommendation { padding: 6px 0; border-top: 1px solid var(--rule); }
.recommendation .figure { font-size: 13.5px; font-variant-numeric: tabular-nums; }
.recommendation p { margin: 0; }
.recommendation .step { color: var(--muted); }
.recommendation .step b { color: var(--ink); font-weight: 550; }
.recommendation :is(.apply, .copyable) { margin: 4px 0 2px; }
.recommendation dd { font: inherit; }
.recommendation .apply { border-color: var(--accent); color: var(--accent); font-weight: 550; }

.copyable { display: flex; align-items: flex-start; gap: 6px; margin-top: 6px; padding: 3px 3px 3px 8px; border-radius: 6px; background: var(--raised); }
.copyable pre { flex: 1; min-width: 0; margin: 0; padding: 2px 0; }
.copy-code { flex: none; padding: 0 7px; font-size: 11.5px; }

/* With room, a finding is one row: what it gains, why, and what to do. */
@container findings (min-width: 520px) {
  .recommendation { display: grid; grid-template-columns: 96px 1fr; gap: 12px; }
  .recommendation .figure { text-align: right; }
  .recommendation p { display: inline; }
  .recommendation .cause::after { content: " "; }
  .recommendation .apply { display: block; }
  .recommendation details:not([open]) { display: inline-block; margin-left: 6px; }
}

@container findings (min-width: 760px) {
  .recommendation > div { display: flow-root; }
}
`;var jn=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(300px, 33%, 420px); border-left: 1px solid var(--rule); font-size: 12.5px; }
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

p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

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
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var Un=`/* The source view */

.source { overflow: auto; container: code / inline-size; background: var(--paper); }
.source:focus-visible { outline-width: 1px; }
.listing { --margin: calc(124px + var(--traffic, 0px) + var(--time, 0px)); padding-bottom: 12px; }
.listing:has(.heading .traffic) { --traffic: 124px; }
.listing:has(.heading .time) { --time: 68px; }
.listing section { border-top: 1px solid var(--rule); }
.listing section:has([aria-expanded="true"]) { padding-bottom: 6px; }

.code-line { display: flex; align-items: baseline; padding-right: 12px; font-size: 11.5px; line-height: 20px; }
.code-line > code { flex: 1; min-width: 0; font-size: 12px; line-height: 20px; white-space: pre-wrap; }
.code-line > code:empty::before { content: " "; }
.code-line i, .code-line .comment { color: var(--muted); }
.code-line .keyword { color: var(--needs); }
.code-line .string { color: var(--good); }
.line-number { flex: none; width: 50px; padding-right: 12px; color: var(--muted); font: 11px/20px var(--mono); text-align: right; user-select: none; }
.code-line[data-place] { cursor: pointer; }
.code-line[data-place]:hover { background: var(--raised); }
.code-line.copying, .code-line.copying:hover { background: var(--copy-soft); }
.code-line.found { box-shadow: inset 3px 0 var(--accent); }
.code-line.selected, .code-line.selected:hover { background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); }

.margin { flex: none; width: 124px; padding-left: 8px; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; user-select: none; }
.margin b { font-weight: 650; }
.margin small { color: var(--muted); font-size: 10.5px; }
.margin.copies b { color: var(--copy); }
.margin.traffic b { color: var(--warn); }
.margin.time { width: 68px; background: linear-gradient(to left, var(--heat) var(--share, 0%), transparent 0) right bottom / calc(100% - 12px) 3px no-repeat; }

.code-line.heading { position: sticky; top: 0; z-index: 1; padding-block: 1px; border-top: 1px solid var(--rule); background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
.heading > :last-child { padding-left: 50px; }
.heading .margin { text-transform: capitalize; }
.code-line.function { padding-block: 2px; }
.function button { flex: 1; min-width: 0; padding: 0 0 0 50px; border: 0; background: none; color: var(--muted); text-align: left; overflow-wrap: anywhere; }
.function button::before { content: "\u25B8"; display: inline-block; width: 22px; margin-left: -22px; }
.function [aria-expanded="true"]::before { content: "\u25BE"; }
.function button b { margin-left: 8px; color: var(--ink); font-size: 12px; font-weight: 600; }
.gap .link { color: var(--muted); font-family: inherit; }

.line-strip { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 6px; padding: 2px 12px 7px calc(50px + var(--margin)); background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); font-size: 11.5px; }
.line-strip > span { flex-basis: 100%; }
.line-strip > span:empty { display: none; }
.line-strip button:not(.link) { padding: 0 7px; font: 11px/17px var(--mono); overflow-wrap: anywhere; }
.line-strip [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); }
.line-strip .link { margin-left: 6px; font: inherit; }

/* Beside the code, a card need not quote it. */
[data-view="Code"] .card :is([data-label="code"], [data-label="all"]) { display: none; }

/* Where there is no room beside the code, a line's figures stand under it. */
@container code (max-width: 560px) {
  .code-line { flex-wrap: wrap; }
  .code-line > code, .function button { flex-basis: calc(100% - 50px); }
  .line-number { width: 44px; padding-right: 8px; }
  .margin, .margin.time { order: 1; width: auto; padding: 0 10px 2px 0; background: none; }
  .margin:not(.margin:not(:empty) ~ *) { margin-left: 44px; }
  .margin:empty, .heading .margin { display: none; }
  .margin::before { color: var(--muted); }
  .margin.copies::before { content: "copies "; }
  .margin.traffic::before { content: "traffic "; }
  .margin.time::before { content: "time "; }
  .line-strip { padding-left: 44px; }
  .heading > :last-child { padding-left: 12px; }
  .function button { padding-left: 44px; }
}
`;var Hn=`/* Time */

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

.total.fastest { align-content: start; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var Gn=`/* Themes. The colours' variables come from palette.py. */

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
`;function Wn(){let e=[Gn,Bn,_n,Un,jn,Fn,Dn,Hn,Pn,In];return p("style",{},[THEME_COLOURS,...e].join(""))}function Vn(e){let t=matchMedia("(prefers-color-scheme: dark)");function n(){let{jpThemeLight:s,vscodeThemeKind:o}=document.body.dataset,l=s?s==="false":o&&!o.includes("light");e.classList.toggle("dark",l??t.matches)}let r=new MutationObserver(n);return r.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",n),n(),()=>{r.disconnect(),
t.removeEventListener("change",n)}}var Xe=()=>({count:0,bytes:0,seconds:null,isUnsized:!1});function Kn(e,t,n){let r=new Map(e.places.map((d,c)=>[d,c])),s=e.places.map(()=>new Set);for(let d of[e.own,e.inner])d.forEach((c,f)=>{s[c]?.add(f)});let o=e.places.map(()=>({copies:Xe(),traffic:Xe(),seconds:null,boxes:[]})),l={copies:new Map,traffic:new Map};for(let d of["copies","traffic"])for(let{box:c,bytes:f,line:u}of t[d]){l[d].set(c,(l[d].
get(c)??0)+(f??1));for(let h of[u?.source,u?.library_line].map(x=>r.get(x??""))){if(h===void 0)continue;let x=o[h][d];[x.count,x.bytes]=[x.count+1,x.bytes+(f??0)],x.isUnsized||=f===null,c!==null&&s[h].add(c)}}let i=new Map(n?.nodes.map(d=>[d.box,d.seconds])),a=[l.copies,l.traffic,i];return o.forEach((d,c)=>{d.boxes=[...s[c]].sort((f,u)=>a.reduce((h,x)=>h||(x.get(u)??0)-(x.get(f)??0),0)),n?.lines&&
Object.assign(d,Os(n.lines[e.places[c]]??{}))}),o}function Os({copies:e=0,traffic:t=0,seconds:n=0,...r}){let s=(o,l)=>{let[i,a]=[r[`${l}_bytes`]??0,r[`${l}_seconds`]||null];return{count:o,bytes:i,seconds:a,isUnsized:o>0&&!i}};return{copies:s(e,"copy"),traffic:s(t,"traffic"),seconds:n||null}}function qn(e){let t=(r,s)=>r===null&&s===null?null:(r??0)+(s??0),n=(r,s)=>({count:r.count+s.count,bytes:r.bytes+
s.bytes,seconds:t(r.seconds,s.seconds),isUnsized:r.isUnsized||s.isUnsized});return{copies:e.map(r=>r.copies).reduce(n,Xe()),traffic:e.map(r=>r.traffic).reduce(n,Xe()),seconds:e.map(r=>r.seconds).reduce(t,null),boxes:[]}}var Cs={copies:"The same elements written again in another order",traffic:"Other moves of data, such as cat, repeat, pad and casts. They are in no total of the copies",time:"The measured time of all the line's ops, with its copies and traffic"},Xn=({bytes:e,isUnsized:t})=>t&&!e?"size ?":(t?"\u2265 ":"")+Z(e);function Yn(e,t,n){let r=e.seconds===null?"":`, ${Q(e.seconds)}`,s=`${e.count.toLocaleString(
"en")} ${e.count===1?t:n}`;return e.count>0&&`${s} (${Xn(e)}${r})`}function yt(e,t,n){let s=["copies",e.some(({traffic:i})=>i.count>0)&&"traffic",t&&"time"].filter(Boolean);function o(i){let a=n&&i.seconds!==null?Q(i.seconds):Xn(i),d=i.count>1&&p("small",{},` in ${i.count.toLocaleString("en")}`);return i.count>0&&[p("b",{},a),d]}function l(i,a){if(i!=="time")return p("span",{class:`margin ${i}`},a&&
o(a[i]));let d=p("span",{class:"margin time"},a?.seconds?Q(a.seconds):null);return a?.seconds&&t&&d.style.setProperty("--share",`${100*a.seconds/t}%`),d}return{heading:()=>s.map(i=>p("span",{class:`margin ${i}`,title:Cs[i]},i)),cells:i=>s.map(a=>l(a,i)),sentence({copies:i,traffic:a,seconds:d}){if(!t)return"";let c=d&&t&&`its ops took ${Q(d)} (${me(d/t)})`;return[...[Yn(i,"copy","copies")||"No copi\
es",Yn(a,"other move","other moves")],c].filter(Boolean).join(" \xB7 ")}}}var Ls="and as assert async await break class continue def del elif else except finally for from if import in is lambda not or pass raise return try while with yield None True False",As=new RegExp(["(?<comment>#.*)",String.raw`(?<string>"{3}[^]*?(?:"{3}|$)|'{3}[^]*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,String.raw`(?<keyword>\b(?:${Ls.replaceAll(" ","|")})\b)`].join("|"),"g");function Zn(e){
let t=e.reduce((l,i)=>i.trim()?Math.min(l,i.search(/\S/)):l,1/0),n=e.map(l=>l.slice(t).replaceAll(`
`," ")).join(`
`),r=[[]],s=(l,i)=>{for(let[a,d]of l.split(`
`).entries())a>0&&r.push([]),d&&r[r.length-1].push([d,i])},o=0;for(let{0:l,index:i,groups:a={}}of n.matchAll(As))s(n.slice(o,i),""),s(l,Object.keys(a).find(d=>a[d])??""),o=i+l.length;return s(n.slice(o),""),r}var Ns=24,Jn=2,zs=3,Rs=8,_s=60,Bs=.05,Qn=8,Is="The file holds only the numbers of its source lines, so each shows the ops that it made.";function eo(e,{goTo:t,showDrawing:n}){let[r,s]=[p("div"),p("div",{class:"listing",role:"group","aria-label":"Lines"})],o=p("div",{class:"source",tabindex:0,role:"region","aria-label":"Code"},r,s),l=null,i=[],a=yt([],null,!1),d=1/0,c=[],f=new Map,u=new Set,h=null,
[x,y]=[-1,new Set],m=({lines:$})=>qn($.map(([,,O])=>i[O]).filter(Boolean)),g=$=>!!($&&($.copies.count||$.traffic.count||($.seconds??0)>=d));function w(){l=e.code;let{functions:$}=l,O=new Map($.map(L=>[L,m(L)])),v=L=>{let{copies:U,traffic:K,seconds:oe}=O.get(L)??m(L);return[-Number(L.isLibrary),U.seconds??0,U.bytes,K.bytes,oe??0]};c=$.toSorted((L,U)=>v(U).reduce((K,oe,ge)=>K||oe-v(L)[ge],0));let N=c.
filter(({lines:L})=>L.some(([,,U])=>g(i[U]))),_=$.reduce((L,{lines:U})=>L+U.length,0)<=_s?c:[c[0],...(N.length?N:c).slice(0,Rs)];[f,u,x]=[new Map(_.map(L=>[L,!0])),new Set,-1]}let M=$=>[...Map.groupBy(i[$].boxes,O=>e.boxes[O].title)],C=([$,O])=>O.length>1?`${$} \xD7${O.length.toLocaleString("en")}`:$;function D($){function O(L){let U=L[1].indexOf(h??-1),K=L[1].length>1?"Click again for the next of\
 them":null,oe=()=>t(L[1][(U+1)%L[1].length]);return p("button",{"aria-pressed":String(U>=0),title:K,onclick:oe},C(L))}let v=M($).filter(([,L],U)=>U<Qn||L.includes(h??-1)),N=[e.code.inner,e.code.own].map(L=>L[h??-1]).find(L=>L!==$),P=N===e.code.own[h??-1]?"called from":"leads to",_=()=>j(N??-1);return p("div",{class:"line-strip"},p("span",{class:"muted"},a.sentence(i[$])),v.map(O),i[N??-1]&&p("but\
ton",{class:"link",onclick:_},`${P} ${e.code.places[N??0]}`),p("button",{class:"link",onclick:n},"Show in the drawing"))}function k([$,O,v],N){let P=i[v],_=P?.boxes.length>0,L=[P?.copies.count&&"copying",_&&P.boxes.some(se=>y.has(se))&&"found"],U=_&&P.boxes.includes(h??-1),K=O===null?p("i",{},M(v).slice(0,Qn).map(C).join(", ")):N.map(([se,Ce])=>Ce?p("span",{class:Ce},se):se);function oe(){getSelection()?.
toString()||(x=v,t(P.boxes[0]))}let ge=se=>se.key==="Enter"&&!se.shiftKey&&!se.ctrlKey&&oe(),Be={tabindex:-1,"data-place":e.code.places[v],onclick:oe,onkeydown:ge};return[p("div",{class:["code-line",...L,U&&"selected"].filter(Boolean).join(" "),..._&&Be},a.cells(P),p("span",{class:"line-number"},String($)),p("code",{},K)),U&&v===x&&D(v)]}function b({lines:$}){for(let _ of $)(g(i[_[2]])||_[2]>=0&&_[2]===
x)&&u.add(_);let O=$.some(_=>u.has(_)),v=$.map(_=>O?u.has(_):_[2]>=0),N=Math.max($.findIndex(([,_])=>/^\s*(async )?def /.test(_??"")),0),P=(_,L)=>L===N||v.slice(Math.max(L-Jn,0),L+Jn+1).includes(!0);return $.map((_,L)=>$.length<=Ns||P(_,L))}function S($){let{lines:O}=$,[v,N]=[Zn(O.map(([,_])=>_??"")),b($)],P=[];for(let _=0;_<O.length;_++){let L=N.indexOf(!0,_),U=O.slice(_,L<0?O.length:L);if(U.length>=
zs){let oe=p("button",{class:"link",onclick:()=>R(()=>U.map(ge=>u.add(ge)))},`${U.length} more lines`);P.push(p("div",{class:"code-line gap"},a.cells(),p("span",{class:"line-number"},"\u22EF"),oe)),_+=U.length-1}else P.push(k(O[_],v[_]))}return P}function T($){let O=f.get($)??!1,v=()=>R(()=>f.set($,!O)),N=[p("span",{},$.file),$.name&&p("b",{},$.name)].filter(Boolean),P=p("div",{class:"code-line fu\
nction"},a.cells(O?void 0:m($)),p("button",{"aria-expanded":String(O),"aria-label":`${$.file} ${$.name}`,onclick:v},N));return p("section",{},P,O&&S($))}function B(){let $=c.some(({lines:v})=>v.some(([,N])=>N!==null)),O=(v,N)=>{let P=c.filter(L=>L.isLibrary===N),_=p("div",{class:"code-line heading"},a.heading(),p("span",{},v));return P.length>0&&p("div",{},_,P.map(T))};return[O($?"Your code":Is,!1),
O("In libraries",!0)]}let E=()=>s.querySelector(".code-line:has(+ .line-strip)"),F=()=>I(s,B());function R($){$(),F()}function j($){x=$;let O=c.find(({lines:N})=>$>=0&&N.some(P=>P[2]===$));O&&f.set(O,!0);let v=s.matches(":focus-within");F(),v&&(E()??o).focus({preventScroll:!0}),W()}function W(){let[$,O]=[E(),o.getBoundingClientRect()];if(!$)return;let[{top:v},{bottom:N}]=[$,$.nextElementSibling??$].
map(P=>P.getBoundingClientRect());v<O.top+24?o.scrollTop+=v-O.top-O.height/3:v>O.bottom?o.scrollTop+=v-O.top-O.height/2:N>O.bottom&&(o.scrollTop+=N-O.bottom+8)}return o.addEventListener("keydown",$=>{let O={ArrowDown:1,ArrowUp:-1}[$.key];if(!O||$.altKey||$.ctrlKey||$.metaKey||$.shiftKey)return;$.preventDefault();let v=[...s.querySelectorAll("[data-place]")];v[Math.max(v.indexOf($.target)+O,0)]?.focus()}),
{element:o,above:r,focus:()=>o.focus({preventScroll:!0}),copy:()=>s.cloneNode(!0),update($,O,v){i=Kn(e.code,$,O),a=yt(i,O?.total??null,v),d=O?Bs*O.total:1/0,l!==e.code&&w(),F()},select($){if(h=$,$===null)return j(-1);let v=[x,e.code.inner[$],e.code.own[$]].find(N=>i[N]?.boxes.includes($));j(v??i.findIndex(({boxes:N})=>N.includes($)))},mark($){y=new Set($),l&&F()}}}var to=[.001,.003,.01,.03,.1,.3],no=e=>to.filter(t=>e>=t).length,Ps={of:e=>e.seconds,sum:e=>Q(Ne(e)),about:e=>`${e.change}, ${e.size}, ${Q(e.seconds)}`};function oo(e,{nodes:t,copies:n,total:r}){let s=n.filter(i=>i.seconds!==null&&i.box!==null),o=new Map(t.map(i=>[i.box,i]));function l(i){let a=i.map(c=>o.get(c)).filter(Boolean);if(a.every(c=>c.seconds===null))return a.length?{heat:0,text:"fused"}:
null;let d=Ne(a);return{heat:no(d/r),text:`${Q(d)} \xB7 ${me(d/r)}`}}return{...e,timeOf:l,scale:Ps,copiesAt:Map.groupBy(s,i=>i.box),largestCopy:s.reduce((i,a)=>Math.max(i,a.seconds),1e-9)}}function ro(){return p("div",{class:"legend heat-legend",hidden:!0},p("span",{class:"muted"},"Share of the kernels' time, at least"),to.map(e=>p("span",{},p("i",{"data-heat":no(e)}),`${100*e}%`)),p("span",{class:"\
spacer"}),p("span",{class:"muted"},"Marks are the copies that ran"))}var _e=(e,t)=>({title:e,value:n=>t(n)??"",class:"tail",cell:n=>p("bdi",{},t(n)??"")}),vt=_e("Line",e=>e.source);function Ze(e,t,n,r){let s=e.reduce((a,d)=>Math.max(a,d.seconds??0),1e-9);function o({seconds:a}){return a===null?p("span",{class:"muted"},"not run"):[p("span",{},Q(a)),Ue(a)]}let l=a=>a.seconds,i=({seconds:a})=>a===null?null:a/t;return{rows:e,empty:n,sorted:0,columns:[{title:"Time",value:l,
cell:o,scale:()=>s,class:"size timed",width:"124px",falls:!0},{title:"Share",value:i,cell:a=>a.seconds!==null&&me(i(a)),width:"62px",falls:!0},...r.filter(Boolean)]}}function so(e,t){return[...Map.groupBy(Ke(e).filter(r=>r[t]),r=>r[t]).values()].map(r=>({...r[0],seconds:Ne(r),count:r.length}))}function ao(e,{nodes:t,copies:n,total:r},s){let o=t.filter(u=>u.seconds!==null),[l,i]=[so(o,"source"),so(
o,"module")],a={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},d=_e("Module",u=>u.module),c=_e("Slowest",u=>u.name),f=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:Ze(n,r,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},_e("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:f,cell:u=>[pe(u.kind),f(u)],class:"kind",width:"120px"},l.length>0&&vt]),Nodes:Ze(o,r,"No kernel ran.",[_e("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},i.length>0&&d,l.length>0&&vt]),...i.length>0&&{Modules:Ze(i,r,"",[a,d,c])},...l.length>0&&{Lines:Ze(l,r,"",[a,vt,c])},...s.Traffic&&{Traffic:s.Traffic},Tensors:s.Tensors,Notices:s.Notices}}function Ds(e){let t=(...n)=>p("span",{class:"row"},n);return[t(p("span",{class:"strategy"},"fastest"),e&&"measured"),t(p("b",{},e?.figure??"Find\u2026"),e?.range)]}function io(e,{state:t,editable:n,act:r,onSwitch:s}){let[o,l]=[!0,!1],i=()=>t().time?.measured?.total?t().time.measured:null,a=()=>o?i():null;function d(m){o=m,s()}async function c(m){if(l)return;l=!0;let g=await r({action:m});l=!1,g&&
!o&&m==="measure"&&d(!0)}let f={key:"m",label:"Measure",title:"Measure this plan",run:()=>c("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>d(!1),isOn:()=>!a()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>d(!0),isOn:()=>!!a(),isEnabled:()=>!!i()}],h=()=>c(t().time.fastest?"fastest":"tune"),[x,y]=[p("button",{class:"total fastest",onclick:h}),ro()];return{card:x,
legend:y,commands:[...t().time?.canMeasure&&n?[f]:[],...t().time&&(n||i())?u:[]],painted:m=>a()?oo(m,a()):m,tables:m=>a()?ao(e,a(),m):m,update(){let{fastest:m,canTune:g}=t().time??{};y.hidden=!a(),x.hidden=!m&&!g,x.title=m?Ve(m.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",x.setAttribute("aria-pressed",!!m?.isShown),I(x,Ds(m))}}}var Fs="button, a, summary, [role=button]",js=".apply, [data-once]";function lo(e){let t=null;function n(r){let s=r.target.closest(Fs);r.detail<=1?t=s:(s!==t||s?.matches(js))&&(r.preventDefault(),r.stopPropagation())}e.addEventListener("click",n,{capture:!0})}var Us=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]],Hs=["+","=","-","0"];function co(e,t,n){let r=[...n.filter(({key:c})=>c).map(({key:c,title:f})=>[c,f]),...Us],s=p("dl",{class:"help",hidden:!0,onclick:()=>o()},r.map(([c,f])=>[p("dt",{},p("kbd",{},c)),p("dd",{},f)])),o=()=>s.toggleAttribute("hidden"),l=[...n,{key:"?",label:"?",title:"Show the keys",run:o}],i=new Map;for(let c of l.
filter(({label:f})=>f)){let{key:f,label:u,title:h}=c,x={title:f?`${h} (${f})`:h,"aria-label":h,class:c.joins&&"joined"};i.set(c,p("button",{...x,onclick:()=>d(c)},u))}function a(){for(let[{isOn:c,isEnabled:f,isShown:u},h]of i)h.hidden=!(u?.()??!0),c&&h.setAttribute("aria-pressed",c()),h.disabled=!(f?.()??!0)}function d(c){(c.isEnabled?.()??!0)&&c.run(),a()}return e.setAttribute("aria-keyshortcuts",
[...l.flatMap(({key:c})=>c??[]),...Hs].join(" ")),e.addEventListener("keydown",c=>{let f=l.find(({key:h})=>h===c.key);if(!f||c.altKey||c.ctrlKey||c.metaKey||c.target.matches("input:not([type=range]), select, textarea"))return;let u=c.key==="Escape";if(u&&s.hidden)return d(f);c.preventDefault(),u?o():d(f)}),{element:p("nav",{},t.element,[...i.values()]),help:s,update:a}}var Gs="button, input, select, a, summary, [tabindex]",St=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),po=(e,t)=>[...e.querySelectorAll(Gs)].filter(n=>St(n)===t),kt=e=>!e.disabled&&e.checkVisibility({visibilityProperty:!0});function uo(e,t){let n=null;function r(){if(!n||kt(n.control)||!e.isConnected)return;let{control:o,identity:l,rank:i}=n,a=po(e,l)[i];
a&&kt(a)&&a.focus({preventScroll:!0}),a?.matches(":focus")?o.selectionStart!=null&&a.setSelectionRange(o.selectionStart,o.selectionEnd):t()}e.addEventListener("focusin",({target:o})=>{let l=St(o);n={control:o,identity:l,rank:po(e,l).indexOf(o)}}),e.addEventListener("focusout",({target:o})=>queueMicrotask(()=>{n?.control===o&&kt(o)&&e.getRootNode().activeElement!==o&&(n=null)}));let s=new MutationObserver(
r);return s.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>s.disconnect()}function $t(e,t){let n=i=>{let a=new Map;return new Map([...i].map(d=>{let c=St(d);return a.set(c,(a.get(c)??0)+1),[`${c} ${a.get(c)}`,d]}))},r=(i,a,d)=>{for(let[c,f]of n(e.querySelectorAll(a)))i.has(c)&&d(f,i.get(c))},[s,o]=["summary","input:not([type])"].map(i=>n(e.querySelectorAll(i))),{scrollTop:l}=e;
t(),r(s,"summary",({parentElement:i},{parentElement:a})=>{i.open||=a.open,i.open&&i.dispatchEvent(new Event("toggle"))}),r(o,"input:not([type])",(i,a)=>{a.value!==a.defaultValue&&(i.value=a.value)}),e.scrollTop=l}var Ws=7e3,Vs=150,Ks=600,qs="Waiting for the kernel. If it has been restarted, run this cell again.";function fo({notices:e},t,n){if(!e.length)return null;let r=Object.keys(be),s=r.map(i=>e.find(a=>a.kind===i)).find(Boolean),o=r.map(i=>{let a=e.filter(c=>c.kind===i).length,d=`${a.toLocaleString("en")} ${be[i][+(a>1)]}`;return a>0&&p("button",{class:`flag ${i}`,onclick:n},d)}),l=s.box!==null&&p("bu\
tton",{class:"link",onclick:()=>t(s.box)},"show");return p("div",{class:`banner notice ${s.kind}`},o,p("span",{title:s.text},s.text),l)}function mo(){let e=p("div",{class:"message",role:"status",hidden:!0,onclick:()=>n("")}),t;function n(s,o=!1){clearTimeout(t),I(e,s).hidden=!s,e.classList.toggle("error",o),s&&!o&&(t=setTimeout(()=>n(""),Ws))}return{element:e,show:n,clearError:()=>e.classList.contains(
"error")&&n("")}}function ho(e,t){let n=p("span"),r=p("button",{onclick:()=>t({action:"stop"})},"Stop"),s=p("div",{class:"message working",role:"progressbar",hidden:!0},n,r),o=0;async function l(i){o++===0&&(n.textContent=qs),e.setAttribute("aria-busy",!0);let a=[setTimeout(()=>e.classList.add("slow"),Vs),setTimeout(()=>s.removeAttribute("hidden"),Ks)],d=await t(i,c=>I(n,`${c}\u2026`));return a.forEach(
clearTimeout),e.setAttribute("aria-busy",--o>0),o===0&&(e.classList.remove("slow"),s.hidden=!0),d}return{element:s,ask:l}}var Tt={across:18,aboveBox:16,belowBox:7},Ys=6,Xs=e=>e.reduce((t,n)=>t+n,0)/e.length;function Zs(e,t){for(let r of e)r.rank=["box","bundle"].includes(r.item.kind)?1:0;for(let{tail:r,head:s}of t)e[s].rank=Math.max(e[s].rank,e[r].rank+1);let n=e.reduce((r,s)=>Math.max(r,s.item.kind==="leave"?0:s.rank),0)+1;for(let[r,s]of e.entries()){let o=i=>Math.min(...t.filter(a=>a.tail===i).map(({head:a})=>e[a].
rank)),l=t.filter(({tail:i})=>i===r);if(s.item.kind==="leave")s.rank=n;else if(s.item.kind==="stub")s.rank=o(r)-1;else if(s.rank===1&&l.length===1&&!t.some(({head:i})=>i===r)){let i=o(l[0].head);Number.isFinite(i)&&i%2&&([s.rank,e[l[0].head].rank]=[i-2,i-1])}}}function Js(e,t){let n=[],r=0;for(let s of e)for(s.slot=r+s.width/2,r+=s.width+Tt.across,n.push({cells:[s],weight:s.weight,shift:t(s)-s.slot});n.
length>1&&n.at(-2).shift>n.at(-1).shift;){let[o,l]=n.splice(-2),i=o.weight+l.weight,a=(o.shift*o.weight+l.shift*l.weight)/i;n.push({cells:[...o.cells,...l.cells],weight:i,shift:a})}for(let{cells:s,shift:o}of n)for(let l of s)l.x=l.slot+o}function Qs(e,t){let n=e[t].filter(s=>s.item),r=e.item&&n.length?n:e[t];return r.length?Xs(r.map(({x:s})=>s)):e.x}function go(e,t){let n=c=>({x:0,above:[],below:[],
width:2,weight:1,...c}),r=e.map(c=>n({item:c,width:c.size[0],weight:1e3}));Zs(r,t);let s=t.map(({tail:c,head:f})=>{let u=[r[c]];for(let h=r[c].rank+1;h<r[f].rank;h++)u.push(n({rank:h}));u.push(r[f]);for(let[h,x]of u.slice(1).entries())x.above.push(u[h]),u[h].below.push(x);return u}),o=[];for(let c of new Set([...r,...s.flat()]))o[c.rank]=[...o[c.rank]??[],c];let l=o.filter(Boolean);for(let c=0;c<=
Ys;c++){let f=c%2?"below":"above";for(let u of c%2?l.toReversed():l){let h=new Map(u.map(x=>[x,Qs(x,f)]));Js(u.sort((x,y)=>h.get(x)-h.get(y)),x=>h.get(x))}}let i=l.flat(),a=i.reduce((c,{x:f,width:u})=>Math.min(c,f-u/2),1/0),d=0;for(let c of l){let f=c.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);d+=c===l[0]?0:c[0].rank%2?Tt.aboveBox:Tt.belowBox;for(let u of c)Object.assign(u,{x:Math.round(u.x-
a),y:d+f/2,reach:(u.item?.size[1]??f)/2});d+=f}return{size:[i.reduce((c,{x:f,width:u})=>Math.max(c,f+u/2),0),d],items:r.map(({item:c,x:f,y:u})=>({...c,at:[f,u]})),edges:t.map((c,f)=>({...c,curve:ea(s[f])}))}}function ea(e){let t=(o,l)=>o.x+Math.max(Math.min(l.x-o.x,o.width/3),-o.width/3),[n,r]=[e[0],e.at(-1)],s=[[t(n,e[1]),n.y+n.reach],...e.slice(1,-1).flatMap(({x:o,y:l,reach:i})=>[[o,l-i],[o,l+i]]),
[t(r,e.at(-2)),r.y-r.reach]];return s.flatMap(([o,l],i)=>{if(!i)return[[o,l]];let[a,d]=s[i-1];return[[a,(d+l)/2],[o,(d+l)/2],[o,l]]})}var Mt=7,xo=4,ta=8,na=[184,44],bo={character:6.4,height:18};function Et(e,t){function n(s,o,l){if(!o)return{item:{kind:"box",box:s,size:e.boxes[s].size},boxes:[s],reads:t.reads[s]};let i=new Set;for(let a of o.boxes)for(let d of t.reads[a])l[t.writers[d]]!==o&&i.add(d);return{item:{kind:"bundle",bundle:o,size:na},boxes:o.boxes,reads:[...i]}}function r(s,o,l){let[i,a,d]=[[],[],new Map],c=g=>i.push(
g)-1,f=(g,w)=>c({...w,label:g,size:[g.length*bo.character+14,bo.height]}),[u,h]=[o[0].enters,o.at(-1).leaves],x=new Set([h,...s.flatMap(({reads:g})=>g)]),y=g=>o[0].boxes[0]<=g&&g<=o.at(-1).boxes.at(-1),m=g=>g!==u&&g!==h&&t.readers[g].length>ta;u!==null&&d.set(u,c({kind:"enter",tensor:u,size:[1,1]}));for(let{item:g,boxes:w,reads:M}of s){let C=c(g),[D,k]=[0,0];for(let b of M)m(b)&&d.delete(b),!d.has(
b)&&(D++<xo||!g.bundle)&&d.set(b,f(`\u2191 ${Se(e.tensors[b].name)}`,{kind:"stub",tensor:b})),d.has(b)&&a.push({tail:d.get(b),head:C,tensor:b,to:g.box??-1});for(let b of w.flatMap(S=>e.boxes[S].writes)){let S=t.readers[b].filter(E=>!g.bundle||l[E]!==g.bundle);if(g.bundle&&(!S.length||!x.has(b)&&k++>=xo))continue;d.set(b,c({kind:"tensor",tensor:b,size:e.tensors[b].size})),a.push({tail:C,head:d.get(
b),tensor:b});let T=b===h?[]:S.filter(E=>m(b)||!y(E));if(!T.length)continue;let B=`\u2193 ${T.length} later ${T.length===1?"use":"uses"}`;a.push({tail:d.get(b),head:f(B,{kind:"onward",tensor:b,box:T[0]}),tensor:b})}}return d.has(h)&&a.push({tail:d.get(h),head:c({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:o.length===1&&!s.some(({item:g})=>g.bundle)?o[0].title:"",backward:o[0].backward,...go(
i,a)}}return s=>{let o=new Array(e.boxes.length).fill(null);for(let u of s)for(let h of u.boxes)o[h]=u;let l=[],[i,a,d,c]=[[],[],[],null],f=()=>{a.length&&l.push(r(a,i,o)),[i,a]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!c&&!h.some(x=>o[x])){f(),u.items||Object.assign(u,r(h.map(x=>n(x)),[u],o)),l.push(u);continue}!c&&i.length&&i[0].backward!==u.backward&&f(),i.push(u);for(let x of h)c=o[x]??
c,c&&e.boxes[x].kind==="output"?d.push(n(x)):o[x]?x===c.boxes.at(-1)&&(a.push(n(x,c,o),...d),[d,c]=[[],null]):a.push(n(x));!c&&a.length>=Mt&&f()}return f(),l}}var Je={x:18,top:24,bottom:4},ye={row:12,column:44},oa=220,ra=700,sa=1.7,Y=10,wo=e=>Math.max(e.size[0]+2*Je.x,oa),we=e=>e.size[1]+Je.top+Je.bottom+(Ot(e,"leave")?0:10),Ot=(e,t)=>e.items.find(n=>n.kind===t);function aa(e){let t=e.reduce((i,a)=>i+we(a)+ye.row,0),n=e.reduce((i,a)=>i+(wo(a)+ye.column)*(we(a)+ye.row),0),r=e.reduce((i,a)=>Math.max(i,we(a)),0),s=t<=ra?t:Math.max(r,Math.sqrt(n/sa)),o=[],l=1/0;
for(let i of e)l+we(i)/2>s&&(o.push([]),l=0),o.at(-1).push(i),l+=we(i)+ye.row;return o}function ia(e,t){let[n,r]=[Ot(e.segment,"leave"),Ot(t.segment,"enter")];if(!n||!r)return null;let[s,o]=[e.origin[0]+n.at[0],e.origin[1]+n.at[1]],[l,i]=[t.origin[0]+r.at[0],t.origin[1]+r.at[1]],a=(o+i)/2,[d,c,f]=[e.y+e.height+14,t.x-ye.column/2,t.y-14],u=e.x===t.x?`M${s} ${o}C${s} ${a} ${l} ${a} ${l} ${i}`:`M${s}\
 ${o}V${d-Y}q0 ${Y} ${Y} ${Y}H${c-Y}q${Y} 0 ${Y} ${-Y}V${f+Y}q0 ${-Y} ${Y} ${-Y}H${l-Y}q${Y} 0 ${Y} ${Y}V${i}`;return{tensor:r.tensor,path:u,wraps:e.x!==t.x}}function yo(e){let t=[],n={width:0,height:0},r=0;for(let l of aa(e)){let i=l.reduce((d,c)=>Math.max(d,wo(c)),0),a=20;for(let d of l){let c=[r+Math.round((i-d.size[0])/2),a+Je.top];t.push({segment:d,x:r,y:a,width:i,height:we(d),origin:c}),a+=we(
d)+ye.row}n.width=r+i,n.height=Math.max(n.height,a+10),r+=i+ye.column}let s=[];for(let l of t)for(let{kind:i,box:a,bundle:d,at:c}of l.segment.items){let f={frame:l,x:l.origin[0]+c[0],y:l.origin[1]+c[1],isFolded:!!d};for(let u of i==="box"?[a]:d?.boxes??[])s[u]=f}let o=t.slice(1).map((l,i)=>ia(t[i],l));return{frames:t,connectors:o.filter(Boolean),places:s,size:n}}var vo={width:132,height:96};function ko(e){let[t,n,r]=[z("path",{class:"land"}),z("path",{class:"dots"}),z("rect",{class:"lens"})],s=z("svg",{class:"minimap","aria-hidden":"true",onpointerdown:i,onpointermove:i},t,n,r),[o,l]=[null,null];function i(a){if(!a.buttons)return;let d=s.getBoundingClientRect();e({x:(a.clientX-d.left)/d.width*o.width,y:(a.clientY-d.top)/d.height*o.height})}return{element:s,
draw(a){({size:o,places:l}=a);let d=Math.min(vo.width/o.width,vo.height/o.height);s.setAttribute("width",o.width*d),s.setAttribute("height",o.height*d),s.setAttribute("viewBox",`0 0 ${o.width} ${o.height}`);let c=a.frames.map(({x:f,y:u,width:h,height:x})=>`M${f} ${u}h${h}v${x}h${-h}z`);t.setAttribute("d",c.join(""))},paint({copiesAt:a}){let c=[...new Set([...a.keys()].map(f=>l[f]))].map(({x:f,y:u})=>`\
M${f} ${u}h0`).join("");c!==n.getAttribute("d")&&n.setAttribute("d",c)},show(a){for(let[d,c]of Object.entries(a))r.setAttribute(d,c);s.classList.toggle("hidden",a.width>=o.width&&a.height>=o.height)}}}var la=6.1,ca=1.05,da=14,So=["selected","needs","has","traced","found"];function pa(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function ua(e){let[t,n]=e.at(-1),[r,s]=e.findLast(([i,a])=>i!==t||a!==n)??[t,n-1],o=Math.atan2(n-s,t-r),l=i=>`${t-7*Math.cos(o+i)} ${n-7*Math.sin(o+i)}`;return`M${t} ${n}L${l(.5)}L${l(-.5)}z`}function Lt(e,t,n,...r){let[s,o]=e.size,l=z("rect",{x:-s/2,y:-o/
2,width:s,height:o,rx:n});return z("g",{transform:`translate(${e.at.join(" ")})`,...t},l,r)}function fa(e,t){let n={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return Lt(e,n,t.kind==="input"||t.kind==="output"?18:6,z("text",{class:"title",y:-2},t.label),z("text",{class:"name",y:11},Se(t.name)),z("title",{},`${t.title}
${t.name}`))}function ma(e,t,n,{scale:r,largestCopy:s}){let[[o,l],[i,a]]=[t.at,t.size],d=!1,c=n.map(f=>{let u=e.edges.find(({tensor:w,to:M})=>w===f.tensor&&M===f.box),h={in:[o+i/2,l],inside:[o-i/2,l],after:[o,l+a/2+3],before:u?.curve.at(-1)},[x,y]=h[f.where]??h.in;d||=f.where==="before"&&x>o+4;let m=Math.max(12*Math.sqrt(r.of(f)/s),4),g=Fe(f.kind,x,f.where==="before"?y-4:y,m);return z("path",{class:`\
mark ${f.kind}`,d:g},z("title",{},r.about(f)))});return z("g",{class:"copies","data-box":t.box},c,$o(t,n,r,d))}function $o(e,t,n,r){let[[s,o],[l,i]]=[e.at,e.size],a=n.sum(t),d=e.bundle?`${a} in ${t.length}`:a,c=d.length*la+9,[f,u]=[r?s-l/2-4:s+l/2-c+4,o-i/2-9];return[z("rect",{class:"badge",x:f,y:u,width:c,height:14,rx:4}),z("text",{class:"badge-text",x:f+c/2,y:u+10.5},d)]}var ha=12;function ga(e,t){
let{bundle:n,size:r}=e,s=n.within?.length<=ha?` in ${n.within}`:"",o=i=>{i.stopPropagation(),t(n)},l=Lt(e,{class:"box bundle","data-group":n.title,onclick:o},6,z("text",{class:"title",y:-2},n.label),z("text",{class:"name",y:13},`${n.boxes.length.toLocaleString("en")} nodes${s}`),z("title",{},`${n.title}
Click to unfold`));return l.prepend(z("rect",{class:"under",x:4-r[0]/2,y:4-r[1]/2,width:r[0],height:r[1],rx:6})),l}function xa(e){return!e||e.growth<ca?null:z("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function ba(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let n=e.querySelector(".name");n.dataset.own??=n.textContent,n.textContent=t?.text??n.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function Ct(e,t){let n=[];if(e.size>0)for(let r of t)e.has(r)&&n.push(e.get(r));return n}function At(e,t,n,r){let{segment:s}=e,o=s.edges.map(h=>{let x=z("path",{class:"line",d:pa(h.curve)}),y=h.to!==void 0&&z("path",{class:"head",d:ua(h.curve)});return{tensor:h.tensor,element:z("g",{},x,y)}}),l=s.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?ga(h,r):fa(h,t.boxes[h.box])})),i=s.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let x=t.tensors[h.tensor],y=z("text",{y:3.6},h.label),g={"data-box":h.box??n[h.tensor],"data-tensor":x.name,"data-jump":h.kind!=="tensor"},w=Lt(h,g,9,y,z("title"));return{item:h,tensor:x,text:y,element:w}}),a=z(
"g"),d=[o,l,i].map(h=>h.map(x=>x.element)),c=z("g",{transform:`translate(${e.origin.join(" ")})`},d,a);function f(h,x){let{item:y,tensor:m,text:g,element:w}=h,M=x.orderOf(y.tensor),C=x.changed.has(y.tensor),D=[x.pinned.has(y.tensor)&&"pinned",C&&"changed",C&&x.flashes&&"flash"].filter(Boolean),k=[x.changed.get(y.tensor),x.ambiguous.has(y.tensor),x.padded.get(y.tensor)],b=JSON.stringify([M,x.classOf(
y.tensor),D,k]);if(b===h.look)return;h.look=b,w.lastChild.textContent=[m.name,m.type,x.changed.get(y.tensor)].filter(Boolean).join(`
`),w.setAttribute("class",["pill",y.kind,x.classOf(y.tensor),...D].join(" "));let S=C?Math.min(Math.abs(n[y.tensor]-x.editedBox)*da,700):0;w.style.setProperty("--delay",`${S}ms`),y.kind==="tensor"&&I(g,z("tspan",{},m.shape),M.letters&&z("tspan",{class:"letters",dx:6},M.letters),M.digits&&z("tspan",{class:M.letters?"digits":"letters",dx:6},M.digits),x.ambiguous.has(y.tensor)&&z("tspan",{class:"lett\
ers"},"*"),xa(x.padded.get(y.tensor)))}function u({item:h,members:x,label:y,element:m},g){let[w,M]=[Ct(g.copiesAt,x).flat(),Ct(g.flags,x)],C=Object.keys(Ae).find(b=>M.includes(b));for(let b in Ae)m.classList.toggle(b,b===C);m.classList.toggle("pruned",x.every(b=>g.pruned.has(b))),m.classList.toggle("moves",w.some(b=>h.bundle||b.where.startsWith("in")));let[D,k]=[m.querySelector(".title"),(Ae[C]??"")+
y];return D.textContent!==k&&(D.textContent=k),ba(m,g.timeOf?.(x)),w.length?h.bundle?$o(h,w,g.scale):ma(s,h,w,g):null}return{element:c,paint(h){for(let{tensor:y,element:m}of o)je(m,`edge ${h.classOf(y)}`);for(let y of i)f(y,h);let x=z("g",{},l.map(y=>u(y,h)));x.isEqualNode(a)||a.replaceChildren(...x.childNodes)},highlight(h){for(let{members:x,element:y}of l){let m=Ct(h.marks,x),g=So.find(w=>m.includes(
w));for(let w of So)y.classList.toggle(w,w===g)}}}}var To={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function Mo(e,t,n){return t+32<=n?(n-t)/2:Math.min(Math.max(n/2-e,n-t-64),16)}function Eo(e,{onChange:t}){let[n,r]=[null,null],[s,o,l]=[0,0,1],i=!1,a=new Map,d=!1,c=()=>Math.min((e.clientWidth-32)/n.width,(e.clientHeight-32)/n.height,1.2);function f(){let[k,b]=[e.clientWidth,e.clientHeight];s=Math.min(Math.max(s,60-n.width*
l),k-60),o=Math.min(Math.max(o,60-n.height*l),b-60),t({x:s,y:o,scale:l},{x:-s/l,y:-o/l,width:k/l,height:b/l})}function u(k,b=l){l=b,s=Mo(k.x*l,n.width*l,e.clientWidth),o=Mo(k.y*l,n.height*l,e.clientHeight),f()}function h(k,b=e.clientWidth/2,S=e.clientHeight/2){let T=Math.min(Math.max(l*k,c()*.7),2.5);s=b-(b-s)*T/l,o=S-(S-o)*T/l,l=T,f()}function x(k,b){s+=k,o+=b,f()}let y=()=>u({x:n.width/2,y:n.height/
2},c());function m(k){let[b,S]=[s+k.x*l,o+k.y*l];return b<64||b>e.clientWidth-64||S<16||S>e.clientHeight-48}function g(){if(c()>=.7)return y();l=.9,s=Math.max((e.clientWidth-n.width*l)/2,16),o=0,m(r)?u(r):f()}function w(k){let b=k.ctrlKey||k.metaKey;if(!b&&!e.matches(":focus-within"))return;k.preventDefault();let S=k.deltaMode?16:1,T=e.getBoundingClientRect(),B=Math.max(-40,Math.min(40,k.deltaY*S));
b?h(Math.exp(-B/130),k.clientX-T.left,k.clientY-T.top):x(-k.deltaX*S,-k.deltaY*S)}function M(){let[k,b=k]=a.values(),S=Math.hypot(k.x-b.x,k.y-b.y);return{x:(k.x+b.x)/2,y:(k.y+b.y)/2,span:S}}function C(k){k.buttons||a.delete(k.pointerId);let[b,S]=[a.get(k.pointerId),{x:k.clientX,y:k.clientY}];if(!b||!d&&Math.hypot(S.x-b.x,S.y-b.y)<4)return;e.setPointerCapture(k.pointerId),d=!0;let T=M();a.set(k.pointerId,
S);let[B,E]=[M(),e.getBoundingClientRect()];x(B.x-T.x,B.y-T.y),T.span&&B.span&&h(B.span/T.span,B.x-E.left,B.y-E.top)}e.addEventListener("wheel",w,{passive:!1}),e.addEventListener("pointerdown",k=>{k.isPrimary&&(a.clear(),d=!1),k.button===0&&a.set(k.pointerId,{x:k.clientX,y:k.clientY})}),e.addEventListener("pointermove",C);for(let k of["pointerup","pointercancel"])e.addEventListener(k,b=>a.delete(b.
pointerId));e.addEventListener("click",k=>d&&k.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",k=>{if(!(k.ctrlKey||k.metaKey)){if(k.key in To)x(...To[k.key]);else if(k.key==="+"||k.key==="=")h(1.3);else if(k.key==="-")h(1/1.3);else if(k.key==="0")y();else return;k.preventDefault()}});let D=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(i?f():g(),i=!0)});return D.observe(
e),{fit:y,zoom:h,centreOn:u,reveal(k,b){(!b||m(k))&&u(k,b?l:Math.max(l,.9))},setDrawing(k,b,S){[n,r]=[k,b??{x:0,y:0}],i&&(S?x((S.x-b.x)*l,(S.y-b.y)*l):g())},dispose:()=>D.disconnect()}}var Oo=3e3,Co=12e3,wa=.42,ya=6.2;function va({items:e}){let{box:t,bundle:n}=e.find(({kind:r})=>r==="box"||r==="bundle");return n?.boxes[0]??t}function ka({segment:e,x:t,y:n,width:r,height:s},o,l){let[i,a]=[Math.floor((r-44)/ya),e.title||(o?.title??"")],d=a.length>i?`\u2026${a.slice(1-i)}`:a,c=u=>{u.stopPropagation(),l(o,va(e))},f=o&&z("g",{class:"fold",transform:`translate(${t+r-14} ${n+13})`,onclick:c},
z("circle",{r:8}),z("path",{d:"M-4 0h8"}),z("title",{},`Fold ${o.title}`));return{outline:z("rect",{class:e.backward?"frame backward":"frame",x:t,y:n,width:r,height:s,rx:10}),title:[z("text",{class:"frame-title",x:t+10,y:n+15},d),f]}}function Sa(e,t){let[n,r]=[t.width/4,t.height/4];return e.x<t.x+t.width+n&&e.x+e.width>t.x-n&&e.y<t.y+t.height+r&&e.y+e.height>t.y-r}var Qe=e=>e.reduce((t,n)=>t+n.segment.
items.length,0);function Lo(e,t,{groupOf:n,onSelect:r,onJump:s,onOpen:o,onFold:l}){let[i,a,d]=[z("g"),z("g"),new Map],c=p("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},z("svg",{width:"100%",height:"100%"},a)),[f,u,h,x,y]=[null,new Map,[],null,{marks:new Map}],m=null;function g(b){for(let[S,T]of d)b.has(S)||(T.element.remove(),d.delete(S));for(let S of b){
if(d.has(S))continue;let T=At(S,e,t.writers,o);x&&T.paint({...x,flashes:!1}),T.highlight(y),i.append(T.element),d.set(S,T)}}let w=ko(b=>M.centreOn(b)),M=Eo(c,{onChange({x:b,y:S,scale:T},B){a.setAttribute("transform",`translate(${b} ${S}) scale(${T})`),c.classList.toggle("far",T<wa),m=B,w.show(B);let E=f.frames.filter(F=>Sa(F,B));c.classList.toggle("outlines-only",Qe(E)>Oo),g(new Set(Qe(E)>Oo?[]:E))}});
function C(){for(let{element:S,tensor:T,wraps:B}of h)je(S,`edge ${x.classOf(T)} ${B?"wraps":""}`);let b=new Set([...x.copiesAt.keys()].map(S=>f.places[S].frame));for(let[S,{outline:T}]of u)T.classList.toggle("copying",b.has(S));for(let S of d.values())S.paint(x);w.paint(x)}c.addEventListener("click",b=>{let S=b.target.closest("[data-box]");(S&&(S.hasAttribute("data-jump")||c.classList.contains("fa\
r"))?s:r)(S&&Number(S.dataset.box))});let D=(b,S,T)=>p("button",{title:S,"aria-label":S,onclick:T},b),k=p("div",{class:"zoom"},D("+","Zoom in",()=>M.zoom(1.4)),D("\u2212","Zoom out",()=>M.zoom(1/1.4)),D("Fit","Fit the whole graph",M.fit));return{element:p("div",{class:"drawing"},c,w.element,k),focus:()=>c.focus({preventScroll:!0}),isFolded:b=>f.places[b].isFolded,reveal:(b,S)=>M.reveal(f.places[b],
S),dispose:M.dispose,middleBox(){let b=({x:T,y:B})=>Math.hypot(T-m.x-m.width/2,B-m.y-m.height/2),{places:S}=f;return S.reduce((T,B,E)=>m&&b(B)<b(S[T])?E:T,0)},show(b,S,T=S){let B=S===void 0?null:f.places[T];f=yo(b),u=new Map(f.frames.map(R=>[R,ka(R,n(R.segment),l)])),h=f.connectors.map(R=>({...R,element:z("g",{},z("path",{class:"line",d:R.path}))})),g(new Set);let[E,F]=["outline","title"].map(R=>[
...u.values()].map(j=>j[R]));I(a,E,h.map(({element:R})=>R),F,i),w.draw(f),x&&C(),M.setDrawing(f.size,f.places[S??0],B)},paint(b){x=b,x&&C()},highlight(b){y=b,c.classList.toggle("dimmed",!!b.dims);for(let S of d.values())S.highlight(y)},inFrames(b){return Qe(f.frames)>Co?null:b(f.frames.map(S=>{let[{outline:T,title:B},E]=[u.get(S),At(S,e,t.writers,o)];return E.paint({...x,flashes:!1}),{frame:S,elements:[
T,B[0],E.element]}}))},whole(b){if(Qe(f.frames)>Co)return null;c.classList.remove("far","outlines-only"),g(new Set(f.frames));let S=b(a,f.size,getComputedStyle(c).backgroundColor);return M.zoom(1),S}}}var $a=1500,Ta=300,Ma=2;function Nt(e,t){let n=e.groups.map(m=>({...m,label:Se(m.title)}));for(let m of n)m.depth=m.parent===null?0:n[m.parent].depth+1;let r=n.map(({title:m,first:g,depth:w})=>[w,m,e.boxes[g].name].join()),s=n.reduce((m,g)=>Math.max(m,g.depth+1),0),o=m=>e.boxes[m].kind!=="input"&&e.boxes[m].kind!=="output",l=({first:m,last:g})=>ke(m,g+1).filter(o),i=m=>o(m)?n.filter(({first:g,last:w})=>g<=
m&&m<=w):[],[a,d,c]=[new Set,s,null];function f(){let m=[];for(let{id:g,parent:w}of n)m[g]=w!==null&&(m[w]||a.has(w));return n.filter(({id:g})=>a.has(g)&&!m[g]).map(g=>({...g,within:n[g.parent]?.label,boxes:l(g)}))}function u(){let m=[[]],g=0;for(let{boxes:M}of e.segments){g>=Mt&&(m.push([]),g=0);for(let C of M)c.has(C)?(m.push([]),g++):o(C)&&m.at(-1).push(C)}let w="no copies";return m.filter(M=>M.
length>=Ma).map(M=>({title:w,label:w,boxes:M}))}let h=()=>c?u():f(),x=()=>h().reduce((m,{boxes:g})=>m-g.length+1,e.boxes.length);function y(m){[d,c]=[Math.min(Math.max(m,0),s),null];let g=m<=s;a=new Set(n.filter(w=>w.depth>=d||w.isFusion&&g).map(({id:w})=>w))}if(y(s),x()>$a)for(;d>0&&x()>Ta;)y(d-1);return{bundles:h,around:i,canFold:n.length>0,isNearCopies:()=>c!==null,changeDepth(m){let g=x();do y(
d+m);while(x()===g&&d>0&&d<s);m>0&&x()===g&&y(s+1)},memento:()=>({depth:d,folded:new Set([...a].map(m=>r[m])),nearCopies:c}),resume(m,g){d=Math.min(m.depth,s+1),a=new Set(n.filter(({id:w})=>m.folded.has(r[w])).map(({id:w})=>w)),c=m.nearCopies&&new Set([...m.nearCopies].map(g))},fold(m){c=null,a.add(m.id)},open(m){if(c)for(let g of m.boxes)c.add(g);else a.delete(m.id)},reveal(m){if(c)c.add(m);else for(let{
id:g}of i(m))a.delete(g)},keepNear(m){c=m&&new Set(m.flatMap(g=>[g,...t.producers(g),...t.consumers(g)]))}}}function Ao(e,t,n){let[r,s]=[Nt(e,t),Et(e,t)],o=Lo(e,t,{groupOf:h,onSelect:m,onJump:w,onOpen:M,onFold:C}),[l,i,a,d,c]=[null,null,null,[],[]],[f,u]=[!1,null];function h({items:v}){let P=v.flatMap(({kind:L,box:U,bundle:K})=>L==="box"?[U]:K?[K.boxes[0],K.boxes.at(-1)]:[]).filter(L=>!["input","output"].includes(e.boxes[L].kind)),_=({id:L})=>v.some(({bundle:U})=>U?.id===L);return P.length&&!r.isNearCopies()?
r.around(P[0]).findLast(L=>L.last>=P.at(-1)&&!_(L)):void 0}let x=(v,N)=>o.show(s(r.bundles()),v,N);function y(){let v=a&&i!==null?t.reach(i,t[a]):[],N=[["found",c],["traced",v],["has",d[0]??[]],["needs",d[1]??[]],["selected",[i]]],P=new Map(N.flatMap(([_,L])=>[...L].map(U=>[U,_])));o.highlight({marks:P,dims:a&&i!==null||f})}function m(v){[i,d,a]=[v,[],v===null?null:a],f=!1,y(),n(v)}function g(v,N=!1){
o.isFolded(v)&&(r.reveal(v),x(v)),o.reveal(v,N)}function w(v){v!=null&&(g(v),m(v))}function M(v){r.open(v),x(v.boxes[0])}function C(v,N=i){r.fold(v),x(N),o.reveal(N,!0)}function D(v){let[N,P]=[r.memento(),o.middleBox()],_=v();[r,s]=[Nt(e,t),Et(e,t)],r.resume(N,_),[i,d,c]=[_(i)??null,[],[]],u=null,o.paint(null),x(_(P),P),y()}let k=()=>[...u?.copiesAt.values()??[]].flat();function b(v){let N=u&&!v.isStep&&
v.scale!==u.scale;v.isStep||(u=v),o.paint(v),N&&S()}function S(){r.isNearCopies()&&(r.keepNear([...T(),...i===null?[]:[i]]),x(i??o.middleBox()))}let T=()=>[...k(),...l.notices.filter(({kind:v})=>v==="error")].map(({box:v})=>v).filter(v=>v!==null);function B(v){let N=k().toSorted((L,U)=>u.scale.of(U)-u.scale.of(L)),P=[...new Set(N.map(({box:L})=>L))],_=P.indexOf(i);w(P.at(_<0?Math.min(v,0):(_+v)%P.
length))}function E(v){v(),x(i??void 0),i!==null&&o.reveal(i,!0)}function F(v){a=a===v?null:v,y()}let[R,j]=[()=>u?.copiesAt.size>0,()=>i!==null],W=(v,N)=>({key:v,title:`Trace all its ${N}`,run:()=>F(N),isEnabled:j}),$=(v,N,P,_)=>({key:v,label:N,title:P,joins:_>0,run:()=>E(()=>r.changeDepth(_)),isEnabled:()=>r.canFold}),O=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>B(-1),isEnabled:R},{key:"\
n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>B(1),isEnabled:R},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>E(()=>r.keepNear(r.isNearCopies()?null:T())),isOn:()=>r.isNearCopies()},$("[","Fold","Fold one level",-1),$("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>C(r.around(i).at(-1)),isEnabled:()=>j()&&
r.around(i).length>0},{key:"k",title:"Go to its producer",run:()=>w(t.producers(i)[0]),isEnabled:j},{key:"j",title:"Go to its consumer",run:()=>w(i===null?0:t.consumers(i)[0])},W("u","producers"),W("d","consumers"),{key:"Escape",title:"Select nothing, and leave",run:()=>m(null)}];return x(),{drawing:{...o,paint:b},commands:O,goTo:w,select:m,reveal:g,fold:C,trace:F,changeScene:D,around:v=>r.around(
v),selected:()=>i,traced:()=>a,update(v){l=v,S()},light(v){d=v,y()},mark(v,N){[c,f]=[v,N&&v.length>0],y()}}}var Ro=.7,No=1200,zo=40,Ea="The drawing is too large to print. Fold it, or show only the copies.";function Oa(e,{rows:t,columns:n,sorted:r}){let s=a=>n[r].value(a)??0,o=a=>p("tr",{},n.map(d=>p("td",{class:d.class},(d.cell??d.value)(a)))),l=r===void 0?t:t.toSorted((a,d)=>s(d)-s(a)),i=n.map(({title:a})=>p("th",{},a));return[p("h2",{},`${e}: ${t.length.toLocaleString("en")}`),p("table",{},p("thead",{},
p("tr",{},i)),He(p("tbody",{},l.map(o)),n))]}function*Ca({frame:e,elements:t}){for(let n=0;n===0||n+zo<e.height;n+=No-zo){let[r,s]=[e.width+4,Math.min(e.height-n,No)+4],o=`${e.x-2} ${e.y+n-2} ${r} ${s}`,l=t.map(i=>i.cloneNode(!0));yield z("svg",{viewBox:o,width:r*Ro},l)}}function La(e){let t=e.flatMap(s=>[...Ca(s)]),n=p("div",{class:"canvas"},t),r=e.reduce((s,{frame:o})=>Math.max(s,o.width),0);return n.
style.columnWidth=`${r*Ro*.85}px`,n}function _o(e,{drawing:t,legend:n,tables:r,codeNow:s,stateNow:o}){let[l,i]=[null,!1];function a(){d();let f=o(),u=Object.entries(r.all()).filter(([h,{rows:x}])=>h!=="Tensors"&&x.length>0);l=p("div",{class:"paper"},p("p",{},`Below is strategy ${f.strategy} on target ${f.target}.`),s(),u.map(([h,x])=>Oa(h,x)),p("h2",{},"The graph, down each column and on to the ne\
xt"),n.element.cloneNode(!0),t.inFrames(La)??p("p",{},Ea)),e.append(l),i=e.classList.contains("dark"),e.classList.remove("dark")}function d(){l&&(l.remove(),l=null,e.classList.toggle("dark",i))}let c=new AbortController;return addEventListener("beforeprint",a,{signal:c.signal}),addEventListener("afterprint",d,{signal:c.signal}),()=>c.abort()}var Bo={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function Io(e,{showDrawing:t,showPanel:n}){let r=(s,o,l,...i)=>({key:s,title:o,run(){l?.();let a=d=>[...e.querySelectorAll(d)].find(c=>c.checkVisibility());i.map(a).find(Boolean)?.focus()}});return[r("l","Go to the layouts, or the panel",n,"aside .result .picker button","aside :is(a, button, input)"),r("i","Go to the input sizes",n,".size-fields\
 input"),r("r","Go to the table's rows",t,"tr.selected","tr[data-box]",".tabs [role=tab]",".stepper input"),r("s","Go to the strategies and the target",null,".total[aria-pressed=true]"),r("g","Go to the drawing",t,".canvas")]}function Po(e){function t(r){for(let s of e.querySelectorAll("tr[tabindex]"))s.tabIndex=s===r?0:-1}let n=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabi\
ndex]"));new MutationObserver(n).observe(e,{childList:!0}),e.addEventListener("focusin",r=>t(r.target.closest("tr"))),e.addEventListener("keydown",r=>{if(!(r.key in Bo))return;r.preventDefault();let s=[...e.querySelectorAll("tr[tabindex]")],o=s.indexOf(r.target.closest("tr")),l=Math.min(Math.max(o+Bo[r.key],0),s.length-1);s[l].focus()})}var zt=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),Do=({orders:e})=>e.map(({letters:t,digits:n,key:r})=>zt(`${t} ${n} ${r}`));function Fo(e,{onMatches:t,goTo:n,onLeave:r}){let s=p("span",{class:"count","aria-live":"polite"}),o=p("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:x,onkeydown(m){m.key==="Enter"&&a.length&&y(m.shiftKey?
-1:1),m.key==="Escape"&&(o.value="",x(),r())}}),[l,i,a,d,c]=[null,null,[],-1,null],f=()=>zt(o.value).split(/\s+/).filter(Boolean);function u({title:m,name:g,writes:w}){let M=w.map(C=>e.tensors[C]);return zt([m,g,...M.map(C=>`${C.name} ${C.shape} ${C.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(m){l!==e.boxes&&([l,i]=[e.boxes,e.boxes.map(u)]);let g=Do(c);return m.reduce((w,M)=>{let C=g.map(
k=>k.includes(M)),D=k=>C[c.tensorOrders[k]];return w.filter(k=>i[k].includes(M)||e.boxes[k].writes.some(D))},ke(0,i.length))}function x(m){let g=f();a=g.length?h(g):[],d=-1,s.textContent=g.length?`${a.length.toLocaleString("en")} found`:"",t(a,!!m)}function y(m){d=(Math.max(d,m<0?0:-1)+m+a.length)%a.length,s.textContent=`${d+1} of ${a.length.toLocaleString("en")}`,n(a[d])}return{element:p("span",{
class:"search"},o,s),focus:()=>o.select(),update(m){let g=[c??m,m].flatMap(Do).join(" ");c=m,f().some(w=>l!==e.boxes||g.includes(w))&&x()}}}var Aa=900;function Na(e){let[t,n]=[ae(e),ae(e,"optimal")],r=e.pins.length?"given your pins, ":"",s=t.fails?"fails":`costs ${Z(t.bytes)}, with ${t.count}`,o=`Done: ${r}${e.strategy} ${s}. `;if(!n||e.strategy==="optimal")return o;if(n.fails)return`${o}Strategy optimal fails${t.fails?" too":""}. `;let[l,i]=[n.proven?"The optimum":"The best plan found",t.bytes-n.bytes];return t.fails?`${o}${l} runs, \
and costs ${Z(n.bytes)}. `:`${o}${l} costs ${i>0?`${Z(n.bytes)}, ${Z(i)} less`:"no less"}. `}function za(e){let t=n=>new Map(e.flatMap(r=>r[n].map(([s,o,l,i])=>[s,{key:o,letters:l,digits:i}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:n})=>n)),boxes:new Set(e.map(({box:n})=>n)),fresh:new Set(e.at(-1).decided.map(([n])=>n)),box:e.at(-1).box}}function jo({onStep:e,showOptimum:t}){
let n=(m,g,w)=>p("button",{title:g,"aria-label":g,onclick:w},m),r=n("Play","Play or pause",()=>u(!f)),s=p("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(s.value))}),[o,l]=[p("span",{class:"count"}),p("p",{"aria-live":"polite"})],i=p("div",{class:"stepper",hidden:!0},p("div",{},n("\u2039","Previous step",()=>h(c-1)),r,n("\u203A","Next step",()=>h(c+1)),s,o),l),[a,d,c,f]=[null,
null,0,null];function u(m){clearInterval(f),m&&c===a.length&&y(0),f=m?setInterval(()=>y(c+1),Aa):null,r.textContent=m?"Pause":"Play"}function h(m){u(!1),y(m)}function x(){let m=p("button",{class:"link",onclick:t},"Show strategy optimal");return[Na(d),d.strategy!=="optimal"&&m]}function y(m){c=s.value=Math.min(Math.max(m,0),a.length);let g=a[c];o.textContent=g?`${c+1} of ${a.length}`:"end",g||u(!1),
I(l,g?[p("span",{class:`action ${g.action}`},g.action),q(g.text)]:x()).scrollTop=0,e(g?za(a.slice(0,c+1)):null)}return{element:i,isOpen:()=>a!==null,step:m=>h(c+m),open(m,g){[a,d,s.max,i.hidden]=[m,g,m.length,!1],i.parentElement.scrollIntoView({block:"nearest"}),y(0)},close(){u(!1),[a,i.hidden]=[null,!0]}}}var Rt=20,Ra=400,_a=new Intl.Collator("en",{numeric:!0});function Uo(e,t,n,r){let[s,o,l]=[p("tr"),p("tbody"),p("div",{class:"tabs",role:"tablist"})],i=p("div",{class:"scroller",onscroll:S},p("table",{},p("thead",{},s),o)),a=p("button",{class:"link",title:"Download this table",onclick:M},"CSV"),d=p("div",{class:"tables"},p("div",{class:"bar"},l,a),i);Po(o);let c={},[f,u,h,x,y]=[null,"Copies",null,0,
new Map],m=()=>`${u} ${f[u].columns[0].title}`,g=()=>c[m()]??{column:f[u].sorted,falls:!0};function w(){let[{rows:E,columns:F},{column:R,falls:j}]=[f[u],g()];if(R===void 0)return E;let{value:W}=F[R],$=(O,v)=>typeof O=="string"?_a.compare(O,v):(O??0)-(v??0);return E.toSorted((O,v)=>$(W(O),W(v))*(j?-1:1))}function M(){let{columns:E}=f[u],F=[E.map(({title:R})=>R),...w().map(R=>E.map(({value:j})=>j(R)))];
Te(`${e.model}-${u.toLowerCase()}.csv`,Jt(F),"text/csv")}function C({title:E,width:F,falls:R=E==="Bytes"},j){let{column:W,falls:$}=g(),v=p("th",{"aria-sort":W===j&&($?"descending":"ascending")},p("button",{onclick:()=>{c[m()]={column:j,falls:W===j?!$:R},b()}},E));return v.style.width=F??"",v}function D(E){let F=()=>E.box!==null&&n(E.box);return p("tr",{"data-box":E.box,tabindex:0,onclick:F,onkeydown:R=>R.
key==="Enter"&&F()},f[u].columns.map(R=>p("td",{class:R.class,title:R.value(E)},(R.cell??R.value)(E))))}function k(E){let[{columns:F},R]=[f[u],y],j=F.map(({title:W})=>W).join();return y=new Map,E.map(W=>{let $=JSON.stringify([j,W.box,W.line,...F.map(({value:v})=>v(W))]),O=!y.has($)&&R.get($)||D(W);return y.set($,O),O})}function b(E=Rt){let[{columns:F,empty:R},j]=[f[u],w()],W=(...v)=>p("tr",{class:"\
wide"},p("td",{colspan:F.length},v));x=E;let $=v=>p("button",{role:"tab","aria-selected":String(v===u),onclick:()=>B(v)},`${v} `,p("span",{class:"muted"},f[v].rows.length.toLocaleString("en")));I(l,Object.keys(f).map($)),I(s,F.map(C));let O=j.length>E?`${(j.length-E).toLocaleString("en")} more`:!j.length&&R;jt(He(o,F),[...k(j.slice(0,E)),...O?[W(O)]:[]]),T()}function S(){i.scrollTop+2*i.clientHeight>
i.scrollHeight&&x<f[u].rows.length&&b(2*x)}function T(){for(let E of o.children)E.classList.toggle("selected",E.dataset.box===String(h))}function B(E){u=E,b(),i.scrollTop=0}return{element:d,open:B,all:()=>f,update(E){f=r(sn(e,t,E)),f[u]||(u="Copies"),b(Math.max(x,Rt))},select(E){h=E;let F=w().findIndex($=>E!==null&&$.box===E);F>=x&&F<Ra&&b(F+Rt),T();let R=o.querySelector(".selected"),[j,W]=[i.scrollTop+
s.offsetHeight,i.scrollTop+i.clientHeight];R&&(R.offsetTop<j||R.offsetTop+R.offsetHeight>W)&&(i.scrollTop=R.offsetTop-i.clientHeight/2)}}}var Ho={current:"As written; a pin spreads as far as that lowers the cost",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The cheapest plan that was found for this target",tuned:"The changes that tuning chose","onnx-optimal":"The file that strategy optimal writes on target onnx"},Go=["current","propagate","optimal"],Wo=e=>Go.every(t=>ae(e,t));function Ba({
change:e,fails:t}){return e!==0&&p("span",{class:`change ${e>0||t?"worse":"better"}`},xe(e))}function Ia({bytes:e,moved:t,padding:n}){return p("span",{class:"row padding"},`${e>t?"with":"+"} ${Z(n)} padding`)}function Pa(e,t){return[[p("span",{class:"strategy"},e),p("b",{},"\u2026"),t&&"\xA0"].map(r=>r&&p("span",{class:"row"},r)),p("span",{class:"bar"})]}function Vo(e,{editable:t,act:n,fastest:r,fullScreen:s}){
let o=new Map(Object.keys(Ho).map(g=>[g,p("button",{class:"total","data-strategy":g,onclick:()=>n({action:"strategy",name:g})})])),l=p("select",{"aria-label":"Target",onchange:()=>n({action:"target",name:l.value})}),i=p("select",{"aria-label":"Pins",onchange:()=>n({action:"pinned",name:i.value==="yours"})},["yours","none"].map(g=>p("option",{},g))),[a,d]=[p("label",{},"Target",l),p("label",{},"Pin\
s",i)],c=p("button",{onclick:()=>n({action:"redo"})},"Redo"),f=p("button",{onclick:()=>n({action:"undo"})},"Undo"),u=p("button",{onclick:()=>n({action:"reset"})},"Reset"),h=Pe({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:g})=>g&&n({action:"config",number:Number(g)})),[x,y]=[p("div",{class:"muted"}),p("div",{class:"muted baseline"})];return{element:p("header",{},p(
"div",{class:"model"},p("h1",{title:e.about},e.model),p("div",{class:"muted about"},e.about),x,y),p("div",{class:"totals",role:"group","aria-label":"Strategies"},[...o.values()],r),p("div",{class:"settings"},t&&e.configs>0&&p("label",{},"Config",h),a,d,t&&p("div",{},f,c,u)),s),update(g){let w=Math.max(1,...g.totals.map(C=>C.moved+C.padding)),M=g.totals.some(C=>C.padding>0);o.forEach((C,D)=>{let k=ae(
g,D);if(C.setAttribute("aria-pressed",D===g.strategy),C.hidden=!Go.includes(D)&&(!k||!!g.time?.fastest),!k){I(C,Pa(D,M));return}C.title=`${Ho[k.strategy]}.
${k.bytes.toLocaleString("en")} bytes, ${k.verdict}.`;let b=["moved","padding"].map(S=>{let T=p("span",{class:S});return T.style.width=`${100*k[S]/w}%`,T});I(C,p("span",{class:"row"},p("span",{class:"strategy"},k.strategy),k.fails?p("span",{class:"change worse"},"\u26A0 fails"):k.count),p("span",{class:"row"},p("b",{},k.cost),Ba(k)),M&&Ia(k),p("span",{class:"bar"},b))}),De(h,String(g.config??"")),
[x.textContent,x.hidden]=[`bytes at ${e.sizes}`,!e.sizes],[y.textContent,y.hidden]=[`as written, without pins: ${g.baseline}`,!g.baseline],l.length!==g.targets.length&&I(l,g.targets.map(C=>p("option",{value:C},C))),[a.hidden,d.hidden]=[g.targets.length<2,!g.hadPins],[l.value,i.value]=[g.target,g.pins.length?"yours":"none"],c.disabled=!g.canRedo,l.title=g.targetAbout,f.disabled=!g.canUndo,u.disabled=
!g.canReset}}}function Ko(e,t,{onSwitch:n,onClosePanel:r}){let o=["Code","Drawing"].map(w=>p("button",{role:"tab",title:`${w} (v)`,onclick:()=>h(w)},w)),l=p("div",{class:"views",role:"tablist","aria-label":"Views"},o),[i,a,d]=[t.code?.opens?"Code":"Drawing",!1,!1],c=()=>i==="Code"&&!!t.code,f=()=>!c()||a||d;function u(){[e.dataset.view,e.dataset.panel]=[c()?"Code":"Drawing",String(f())],l.hidden=!t.code;for(let w of o)
w.setAttribute("aria-selected",String(w.textContent===e.dataset.view))}function h(w){w!==e.dataset.view&&(i=w,u(),n())}function x(){a=!f(),d&&r(),u()}let y=()=>e.matches(":fullscreen"),m=()=>y()?document.exitFullscreen():e.requestFullscreen(),g=p("button",{class:"full-screen",title:"Full screen (F)","aria-label":"Full screen",onclick:m},p("span"));return g.hidden=!document.fullscreenEnabled,u(),{element:l,
fullScreen:g,isCode:c,show:h,update:u,showPanel(){a||=!f(),u()},select(w){d=w,u()},ofDrawing:w=>({...w,isShown:()=>!c(),run(){h("Drawing"),w.run()}}),commands:[{key:"v",title:"Switch between code and drawing",run:()=>h(c()?"Drawing":"Code"),isEnabled:()=>!!t.code},{key:"o",label:"Details",title:"Details",run:x,isOn:f,isShown:c,isEnabled:c},{key:"F",title:"Full screen",run:m,isEnabled:()=>document.
fullscreenEnabled}]}}var Da=["pin","unpin","undo","redo","apply"],Fa=["c","[","]","f","u","d"];function ja({notices:e,findings:t}){let n=t?.filter(({role:r})=>r==="note").map(({text:r})=>Ve(r));return e.filter(({kind:r,text:s})=>r!=="note"||n&&!n.includes(s))}function qo(e,t){let{scene:n,editable:r,request:s}=t,[o,l,i,a,d]=[null,null,null,null,0],c=p("div",{class:"explorer",tabindex:-1}),[f,u,h]=[et(n),Rn(),mo()],{ask:x,
element:y}=ho(c,t.request),m=Ao(n,f,Jo),{drawing:g,goTo:w}=m,M=Ko(c,n,{onSwitch:oe,onClosePanel:()=>m.select(null)}),C=eo(n,{goTo:w,showDrawing:()=>M.show("Drawing")}),D=()=>(M.isCode()?C:g).focus(),k=Fo(n,{onMatches:ge,goTo:w,onLeave:D}),b=jo({onStep:Ce,showOptimum:()=>L({action:"strategy",name:"optimal"})}),S=io(n,{state:()=>o??t.state(),editable:r,act:L,onSwitch:_t}),T=Vo(n,{editable:r,act:L,fastest:S.
card,fullScreen:M.fullScreen}),B=Gt(u,n),E=Uo(n,f,w,S.tables),F=r?tn(n,{ask:x,act:L,showError:A=>h.show(A,!0)}):null,R=[k,B,E],[j,W]=[p("div",{class:"page"}),p("div")],$=p("div",{class:"findings",role:"group","aria-label":"Findings"}),O=p("aside",{"aria-label":"Details"},j,F?.element),v=(A,H,G)=>({key:A,title:G,run:()=>L({action:H})}),N=co(c,k,[{key:"/",title:"Search",run:k.focus},...Io(c,{showDrawing:()=>M.
show("Drawing"),showPanel:M.showPanel}),...m.commands.map(A=>Fa.includes(A.key)?M.ofDrawing(A):A),M.ofDrawing({key:"w",label:"Watch",title:"Watch propagation",run:se,isOn:b.isOpen,isEnabled:()=>o.hasSteps}),{key:",",title:"Previous step",run:()=>b.step(-1),isEnabled:b.isOpen},{key:".",title:"Next step",run:()=>b.step(1),isEnabled:b.isOpen},...r?[v("z","undo","Undo"),v("Z","redo","Redo")]:[],...S.commands,
M.ofDrawing({label:"SVG",title:"Download the drawing",run:Zo}),...M.commands]);N.element.prepend(M.element);let P=[b.element,g.element,S.legend,B.element,E.element],_=p("div",{class:"stage"},C.element,p("div",{class:"drawn"},P));_.append(h.element,y),c.append(T.element,W,N.element,p("main",{},_,O),N.help),c.addEventListener("input",h.clearError),lo(c);async function L(A){let H=o,G=await x(A),ue=!G.
error&&!G.stopped;ue||T.update(o);let X=ue&&Da.includes(A.action)&&o!==H&&i,le=[G.message,G.stopped&&"Stopped. The plan is as it was.",X&&ot(X)];return X?.failure&&le.reverse(),h.show(G.error??le.filter(Boolean).join(" "),!!(G.error||X?.failure)),ue}function U(A){l=Wt(o,u,{changes:i,editedBox:m.selected(),settled:A}),g.paint(A?l:S.painted(l))}function K(){if(!M.isCode())return;let A=o.time?.measured?.
total?o.time.measured:null;C.update(o,A,S.painted(l)!==l)}function oe(){let A=m.selected();b.isOpen()&&se(),K(),M.isCode()?C.select(A):A!==null&&m.reveal(A),N.update(),Le(!1),c.querySelector(".views:focus-within")||D()}function ge(A,H){m.mark(A,H),C.mark(A)}function Be(){if(M.isCode()&&$.parentElement!==C.above&&C.above.append($),a===o.findings)return;a=o.findings;let A=(o.findings??[]).map(H=>re(
H,{goTo:w,act:L,editable:r,showPlan:Qo}));$t($,()=>I($,A))}function _t(){b.close(),U(null);for(let A of[S,N,E])A.update(o);K()}async function se(){if(b.isOpen())return b.close(),Ce(null);if(!(o.isReplayed||o.strategy==="propagate")&&!await L({action:"strategy",name:"propagate"}))return;let[H,{steps:G}]=[o,await x({action:"steps"})];G?.length&&H===o?b.open(G,o):h.show("There are no steps to show fo\
r this graph."),N.update()}function Ce(A){U(A),m.light([A?.box==null?[]:[A.box]]),A?.box!=null&&m.reveal(A.box,!0)}function Yo(){return M.isCode()&&C.copy()}let Xo=_o(c,{drawing:g,legend:B,tables:E,codeNow:Yo,stateNow:()=>o});function Zo(){let A=g.whole(Zt);A?Te(`${n.model}.svg`,A,"image/svg+xml"):h.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function Jo(A){
h.clearError(),M.select(A!==null),M.isCode()&&C.select(A),E.select(A),N.update(),Le(!0)}function Qo(A){return L(A==="unpinned"?{action:"unpin"}:{action:"strategy",name:A})}async function Le(A){let[H,G]=[++d,m.selected()],X={scene:n,state:o,paint:l,changes:i,links:f,navigation:m,editable:r,ask:x,act:L,price:(ve,Ie)=>t.request({action:"price",key:ve,layout:Ie}),goTo:w,request:s};Be();let le=G===null&&
[!M.isCode()&&$,fn(X)];if(G!==null){let{details:ve,record:Ie,error:It,stopped:ar}=await x({action:"details",box:G});if(H!==d||ar)return;if(It)return h.show(It,!0);if(!Ie)return;let ir=ve?.copies.length?ve.copies:ve?.results??[],Pt=lr=>ir.flatMap(({chains:cr})=>cr[lr]??[]);b.isOpen()||m.light([Pt(0),Pt(1)]),le=zn(G,Ie,ve,X)}A&&j.matches(":focus-within")&&D(),A?I(j,le).scrollTop=0:$t(j,()=>I(j,le))}
function er(A){let H=({kind:X,name:le})=>`${X} ${le}`,[G,ue]=[n.boxes,new Map(A.boxes.map((X,le)=>[H(X),le]))];return Object.assign(n,A),Object.assign(f,et(n)),X=>G[X]?ue.get(H(G[X])):void 0}function tr(){M.show("Drawing"),E.open("Notices")}function Bt(A){let H=o;if(!(H===t.state()&&!A)){o=t.state(),A&&m.changeScene(()=>er(A)),i=H&&!A?Xt(H,o):null,b.close(),u.update(o),U(null),M.update(),K();for(let G of[
m,S,N,F,...H&&!A?[]:R])G?.update(o);T.update(o),I(W,fo({notices:ja(o)},w,tr)),H||Le(!1),requestAnimationFrame(()=>setTimeout(nr,0,o,H))}}async function nr(A,H){if(A!==o)return;if(H)for(let ue of R)ue.update(o);let G=H?null:o.time?.measured?.opensAt;G!=null&&m.selected()===null&&m.reveal(G),H&&Le(!1),(r||!Wo(o))&&await or(A),H&&r&&A===o&&t.request({action:"still"})}async function or(A){let{totals:H,
findings:G}=await x({action:"totals"});A!==o||!H||(Object.assign(o,{totals:H,findings:G}),T.update(o),m.selected()===null?Le(!1):Be())}e.attachShadow({mode:"open"}).append(Wn(),c);let[rr,sr]=[Vn(c),uo(c,D)];return Bt(),{refresh:Bt,goTo:w,dispose(){rr(),sr(),Xo(),b.close(),g.dispose()}}}async function Ua(){let e=Uint8Array.from(atob(document.getElementById("data").textContent),t=>t.charCodeAt(0));return new Response(new Blob([e]).stream().pipeThrough(new DecompressionStream("gzip"))).json()}async function Ha(){let e=await Ua(),t=({state:a})=>({target:a.target,strategy:a.strategy,pinned:a.pins.length>0}),n=a=>e.plans.find(d=>Object.entries(t(d)).every(([c,f])=>f===a[c])),r=[...new Set(
e.plans.map(({state:a})=>a.target))],s=n(e.chosen);async function o({action:a,name:d,box:c}){if(a==="details")return{details:e.details[s.details[c]],record:e.records[c]};if(a==="steps")return{steps:s.steps};let f=a==="own"?e.chosen:{...t(s),[a]:d},u=n(f)??n({...f,strategy:"optimal"});return!u&&a==="strategy"?{error:"That plan would need a compilation, so the report lacks it."}:u?u===s?{}:(s=u,i.refresh(),
{}):{error:"That target refuses one of the pins."}}let l=()=>({...s.state,targets:r,hadPins:e.chosen.pinned}),i=qo(document.getElementById("explorer"),{scene:Dt(e.scene),state:l,request:o});for(let a of document.querySelectorAll("a[data-plan]"))a.addEventListener("click",async()=>{let{plan:d,box:c}=a.dataset;await o({action:"own"}),d==="optimal"&&await o({action:"strategy",name:"optimal"}),d==="un\
pinned"&&await o({action:"pinned",name:!1}),c!==void 0&&i.goTo(Number(c))})}function Ga(e){let t=e.target.closest('a[href^="#"]')?.getAttribute("href").slice(1);t&&(e.preventDefault(),document.getElementById(t)?.scrollIntoView())}document.addEventListener("click",Ga);Ha();
